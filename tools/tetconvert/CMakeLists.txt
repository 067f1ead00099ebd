string(COMPARE NOTEQUAL "${CMAKE_SYSTEM_NAME}" Windows assimp_by_default)
option(TETRACHORD_ASSIMP "Read glTF, FBX and other scene formats through Assimp" ${assimp_by_default})
if(TETRACHORD_ASSIMP)
    find_package(assimp REQUIRED)
    find_package(cereal REQUIRED)
    set(scene_source import/assimp.cpp)
    set(scene_libraries assimp::assimp cereal::cereal)
else()
    set(scene_source import/no_assimp.cpp)
endif()
find_package(tomlplusplus REQUIRED)

tetrachord_library(import
    SOURCES import/import.cpp import/names.cpp import/obj.cpp import/off.cpp import/ply.cpp import/ply_header.cpp
            ${scene_source} import/source.cpp import/stl.cpp import/tokens.cpp
    PUBLIC tetrachord_os tetrachord_geometry
    PRIVATE ${scene_libraries})

tetrachord_library(convert
    SOURCES appearance.cpp body.cpp convert.cpp part_map.cpp
            mesh/cut.cpp mesh/delaunay.cpp mesh/embed.cpp mesh/energy.cpp
            mesh/flips.cpp mesh/grid.cpp mesh/interfaces.cpp mesh/lattice.cpp mesh/remesher.cpp mesh/solid.cpp mesh/tetgen.cpp
            repair/chambers.cpp repair/classify.cpp repair/holes.cpp repair/region.cpp repair/repair.cpp
            repair/simplify.cpp repair/soup.cpp repair/thicken.cpp repair/weld.cpp
            wall/layer.cpp wall/sides.cpp wall/soundings.cpp wall/wall.cpp
    PUBLIC tetrachord_import)

tetrachord_program(tetconvert
    SOURCES main.cpp recipe.cpp settings_files.cpp
    PRIVATE tetrachord_batch tetrachord_convert tetrachord_materials tetrachord_program tetrachord_springgen
            tomlplusplus::tomlplusplus)
