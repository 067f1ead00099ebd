tetrachord_library(mesh_cache
    SOURCES asset_cache.cpp folders.cpp manifest.cpp primitive.cpp recipe.cpp
    PUBLIC tetrachord_base tetrachord_os Threads::Threads)
target_include_directories(tetrachord_mesh_cache SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_compile_definitions(tetrachord_mesh_cache PRIVATE TETRACHORD_VERSION="${PROJECT_VERSION}")

file(RELATIVE_PATH bin_to_assets ${PROJECT_BINARY_DIR}/bin ${PROJECT_SOURCE_DIR}/assets)
target_compile_definitions(tetrachord_mesh_cache PRIVATE TETRACHORD_BIN_TO_ASSETS="${bin_to_assets}")
