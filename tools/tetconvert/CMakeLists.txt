string(COMPARE NOTEQUAL "${CMAKE_SYSTEM_NAME}" Windows assimp_by_default)
option(TETRACHORD_ASSIMP "Read glTF, 3MF and, through Assimp, FBX and other scene formats" ${assimp_by_default})
if(TETRACHORD_ASSIMP)
    find_package(assimp REQUIRED)
    find_package(meshoptimizer REQUIRED)
    find_package(nlohmann_json REQUIRED)
    find_package(pugixml REQUIRED)
    find_package(PkgConfig REQUIRED)
    pkg_check_modules(unpackers REQUIRED IMPORTED_TARGET GLOBAL minizip)
    # Debian 13's draco.pc has relative paths, which CMake refuses.
    find_library(DRACO_LIBRARY draco REQUIRED)
    find_path(DRACO_INCLUDE_DIR draco/compression/decode.h REQUIRED)
    target_link_libraries(PkgConfig::unpackers INTERFACE ${DRACO_LIBRARY})
    target_include_directories(PkgConfig::unpackers INTERFACE ${DRACO_INCLUDE_DIR})
    set(scene_source import/assimp.cpp import/gltf.cpp import/gltf_data.cpp import/three_mf.cpp)
    set(scene_libraries assimp::assimp meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json pugixml::pugixml
                        PkgConfig::unpackers)
else()
    set(scene_source import/no_scene_formats.cpp)
endif()
find_package(cereal REQUIRED)
find_package(tomlplusplus REQUIRED)

tetrachord_library(import
    SOURCES import/child.cpp import/import.cpp import/names.cpp import/obj.cpp import/off.cpp import/ply.cpp
            import/ply_header.cpp import/source.cpp import/stl.cpp import/tokens.cpp
            import/objects.cpp import/selection.cpp ${scene_source}
    PUBLIC tetrachord_os tetrachord_geometry
    PRIVATE cereal::cereal ${scene_libraries})

tetrachord_library(convert
    SOURCES appearance.cpp body.cpp convert.cpp part_map.cpp
            mesh/cut.cpp mesh/delaunay.cpp mesh/embed.cpp mesh/energy.cpp
            mesh/flips.cpp mesh/grid.cpp mesh/interfaces.cpp mesh/lattice.cpp mesh/remesher.cpp mesh/solid.cpp mesh/tetgen.cpp
            repair/chambers.cpp repair/classify.cpp repair/holes.cpp repair/region.cpp repair/repair.cpp
            repair/simplify.cpp repair/soup.cpp repair/thicken.cpp repair/weld.cpp
            wall/carve.cpp wall/layer.cpp wall/sides.cpp wall/soundings.cpp wall/wall.cpp
    PUBLIC tetrachord_import)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report.html)
file(READ report.html report_html)
file(CONFIGURE OUTPUT report_template.cpp @ONLY CONTENT [[
#include <string_view>
namespace tetrachord::convert {
extern const std::string_view report_template;
const std::string_view report_template = R"html(@report_html@)html";
}
]])

tetrachord_program(tetconvert
    SOURCES main.cpp recipe.cpp report.cpp settings_files.cpp split.cpp
    PRIVATE tetrachord_batch tetrachord_convert tetrachord_materials tetrachord_program tetrachord_springgen
            tetrachord_compact tetrachord_wav cereal::cereal tomlplusplus::tomlplusplus)
target_sources(tetconvert PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/report_template.cpp)
