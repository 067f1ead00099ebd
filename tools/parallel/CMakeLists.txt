tetrachord_library(parallel
    SOURCES parallel.cpp
    PRIVATE Threads::Threads)
