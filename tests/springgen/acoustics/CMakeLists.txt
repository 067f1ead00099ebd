tetrachord_test(acoustics
    SOURCES compression_test.cpp radiation_test.cpp surface_test.cpp
    PRIVATE tetrachord_acoustics Threads::Threads)
