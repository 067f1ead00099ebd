tetrachord_test(air
    SOURCES coupling_test.cpp hollows_test.cpp
    PRIVATE tetrachord_springgen tetrachord_acoustics tetrachord_sound)
