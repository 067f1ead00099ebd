# Shapes and scenes that the tests and the benchmarks share.
tetrachord_library(physics_rig
    SOURCES rig.cpp
    PUBLIC tetrachord_physics tetrachord_collision_cook)

tetrachord_test(physics
    SOURCES cooked_test.cpp gate_test.cpp rebound_test.cpp rest_test.cpp world_test.cpp
    PRIVATE tetrachord_physics_rig tetrachord_field tetrachord_materials)

tetrachord_add_folders(.)
