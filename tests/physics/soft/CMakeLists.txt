tetrachord_test(soft
    SOURCES motion_test.cpp
    PRIVATE tetrachord_soft)
