tetrachord_test(cache
    SOURCES cache_test.cpp
    PRIVATE tetrachord_mesh_cache
    NEEDS springgen tetconvert)
