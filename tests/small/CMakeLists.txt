tetrachord_library(likeness
    SOURCES likeness.cpp
    PUBLIC tetrachord_sound tetrachord_test_support)
tetrachord_executable(smallness tests
    SOURCES small_main.cpp
    PRIVATE tetrachord tetrachord_bench_support tetrachord_compact tetrachord_likeness tetrachord_program
            tetrachord_springgen)
set_target_properties(smallness PROPERTIES EXCLUDE_FROM_ALL ON)

tetrachord_test(small
    SOURCES surface_test.cpp table_test.cpp uses_test.cpp variation_test.cpp
    PRIVATE tetrachord tetrachord_compact tetrachord_likeness tetrachord_soft
    NEEDS springgen tetconvert)
