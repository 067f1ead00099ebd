find_package(tomlplusplus REQUIRED)

tetrachord_library(materials
    SOURCES materials.cpp
    PUBLIC tetrachord_os
    PRIVATE tomlplusplus::tomlplusplus)
tetrachord_embed(tetrachord_materials ${PROJECT_SOURCE_DIR}/assets/source/materials.toml material_presets)
