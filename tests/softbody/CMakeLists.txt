tetrachord_test(softbody
    SOURCES library_test.cpp motion_test.cpp
    PRIVATE tetrachord_softbody)
