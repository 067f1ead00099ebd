# With test_threads, all that ./dev threads builds, so it links no more than it must.
tetrachord_test(races
    SOURCES cache_test.cpp pool_test.cpp water_test.cpp
    PRIVATE tetrachord_mesh_cache tetrachord_parallel tetrachord_water)
