tetrachord_test(cache
    SOURCES cache_test.cpp
    PRIVATE tetrachord_scene
    NEEDS springgen tetconvert)
