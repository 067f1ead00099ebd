tetrachord_library(likeness
    SOURCES likeness.cpp
    PUBLIC tetrachord_sound tetrachord_test_support)
tetrachord_executable(small tests
    SOURCES small_main.cpp
    PRIVATE tetrachord tetrachord_bench_support tetrachord_compact tetrachord_likeness tetrachord_program)
set_target_properties(small PROPERTIES EXCLUDE_FROM_ALL ON)

tetrachord_test(small
    SOURCES table_test.cpp uses_test.cpp variation_test.cpp
    PRIVATE tetrachord tetrachord_compact tetrachord_likeness tetrachord_soft
    NEEDS springgen tetconvert)
