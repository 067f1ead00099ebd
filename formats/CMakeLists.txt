find_package(glm REQUIRED)
find_package(cereal REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

# All three are header-only here, so the sound library can take this one whole.
tetrachord_library(formats
    SOURCES acoustics.cpp air.cpp asset.cpp chunk_reader.cpp collision.cpp connectivity.cpp container.cpp
            efficiency_curves.cpp makeup.cpp match.cpp material.cpp
            modes.cpp shape.cpp similarity.cpp springs.cpp tet_mesh.cpp support/hertz.cpp os/pages.cpp support/tree.cpp
            rescaled.cpp tail.cpp
            support/elastic_impact.cpp support/mobility.cpp support/mode_edits.cpp
            packed/packed.cpp packed/surface.cpp packed/table.cpp packed/triangles.cpp
            support/efficiency.cpp support/liveliest.cpp support/tail_extension.cpp
    PUBLIC glm::glm
    PRIVATE $<BUILD_INTERFACE:cereal::cereal>)
target_include_directories(tetrachord_formats SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
