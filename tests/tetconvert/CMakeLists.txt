find_package(nlohmann_json REQUIRED)

tetrachord_test(tetconvert
    SOURCES meshing_test.cpp program_test.cpp read_test.cpp repair_test.cpp shapes.cpp wall_test.cpp
    PRIVATE tetrachord_convert nlohmann_json::nlohmann_json
    NEEDS tetconvert)
target_compile_definitions(test_tetconvert PRIVATE TETRACHORD_ASSIMP=$<BOOL:${TETRACHORD_ASSIMP}>)

tetrachord_test(import
    SOURCES objects_test.cpp scene_files_test.cpp
    PRIVATE tetrachord_import nlohmann_json::nlohmann_json
    NEEDS springgen tetconvert tetplay tetview)
if(TETRACHORD_ASSIMP)
    find_package(meshoptimizer REQUIRED)
    target_compile_definitions(test_import PRIVATE TETRACHORD_ASSIMP=1)
    target_link_libraries(test_import PRIVATE meshoptimizer::meshoptimizer PkgConfig::unpackers)
endif()

# It is preloaded into the ordinary build's tetconvert, so it is never instrumented.
add_library(many_cores MODULE)
_tetrachord_configure(many_cores SOURCES many_cores.cpp PRIVATE ${CMAKE_DL_LIBS})
target_compile_options(many_cores PRIVATE -fno-sanitize=all)
target_link_options(many_cores PRIVATE -fno-sanitize=all)
add_dependencies(test_tetconvert many_cores)
