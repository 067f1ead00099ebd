tetrachord_library(wav
    SOURCES read.cpp write.cpp
    PUBLIC tetrachord_formats)
