tetrachord_test(springgen
    SOURCES accuracy_test.cpp algebra_test.cpp cook_test.cpp description_test.cpp estimate_test.cpp
            mesh_test.cpp models_test.cpp solver_test.cpp springs_test.cpp
    PRIVATE tetrachord_springgen tetrachord_materials
    NEEDS springgen tetconvert)

if(NOT TETRACHORD_SOLVER STREQUAL "eigen")  # the solver that this build does not use must work too
    tetrachord_test(springgen_eigen
        SOURCES algebra_test.cpp
        PRIVATE tetrachord_algebra_eigen)
endif()

add_subdirectory(acoustics)
add_subdirectory(air)
add_subdirectory(tail)

tetrachord_test(match
    SOURCES match_test.cpp
    PRIVATE tetrachord_match
    NEEDS springgen tetconvert)
