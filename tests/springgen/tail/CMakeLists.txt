tetrachord_test(tail
    SOURCES bands_test.cpp choice_test.cpp
    PRIVATE tetrachord_springgen tetrachord_tail
    NEEDS tetconvert)
