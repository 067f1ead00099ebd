tetrachord_library(tail
    SOURCES bands.cpp tail.cpp walls.cpp waves.cpp
    PUBLIC tetrachord_acoustics)
