find_package(nlohmann_json REQUIRED)

# What needs no picture and no sound: the asset's facts and its exports.
tetrachord_library(inspect
    SOURCES export.cpp facts.cpp facts_json.cpp
    PUBLIC tetrachord_os
    PRIVATE nlohmann_json::nlohmann_json)

add_subdirectory(author)
add_subdirectory(window)

tetrachord_program(tetview
    SOURCES main.cpp
    PRIVATE tetrachord_program tetrachord_viewer)
