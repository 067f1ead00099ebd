find_package(meshoptimizer REQUIRED)

tetrachord_library(collision_cook
    SOURCES coarsen.cpp collision.cpp features.cpp grid.cpp probes.cpp skin.cpp
    PUBLIC tetrachord_geometry
    PRIVATE tetrachord_field meshoptimizer::meshoptimizer)
