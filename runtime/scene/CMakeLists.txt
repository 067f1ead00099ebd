tetrachord_library(mesh_cache
    SOURCES asset_cache.cpp primitive.cpp recipe.cpp
    PUBLIC tetrachord_support Threads::Threads)
target_include_directories(tetrachord_mesh_cache SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_compile_definitions(tetrachord_mesh_cache PRIVATE TETRACHORD_VERSION="${PROJECT_VERSION}")

tetrachord_library(scene
    SOURCES folders.cpp graph.cpp ground.cpp rigid.cpp scene.cpp
            soft_part.cpp soft_system.cpp source.cpp water_loading.cpp water_parts.cpp water_soft.cpp
            water_sound.cpp water_system.cpp
    PUBLIC tetrachord_mesh_cache tetrachord_physics tetrachord_soft tetrachord_sound tetrachord_water)

file(RELATIVE_PATH bin_to_assets ${PROJECT_BINARY_DIR}/bin ${PROJECT_SOURCE_DIR}/assets)
target_compile_definitions(tetrachord_scene PRIVATE TETRACHORD_BIN_TO_ASSETS="${bin_to_assets}")
