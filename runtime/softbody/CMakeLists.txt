# Soft bodies as C middleware: the second library, shared and static.
add_library(tetrachord_softbody_c OBJECT)
_tetrachord_configure(tetrachord_softbody_c
    SOURCES bodies.cpp colliders.cpp models.cpp voice.cpp world.cpp
    PRIVATE tetrachord_soft tetrachord_soft_voice)
target_compile_definitions(tetrachord_softbody_c PRIVATE TETRACHORD_SOFTBODY_BUILDING)
target_include_directories(tetrachord_softbody_c PRIVATE ../sound/c)

if(TETRACHORD_OWN_HEAP)
    set(operators ../sound/c/operators.cpp)
endif()
add_library(tetrachord_softbody SHARED $<TARGET_OBJECTS:tetrachord_softbody_c>)
_tetrachord_configure(tetrachord_softbody
    SOURCES borrowed.cpp ../sound/c/arguments.cpp ${operators}
    PUBLIC tetrachord
    PRIVATE tetrachord_soft tetrachord_soft_voice)
tetrachord_export_c_only(tetrachord_softbody)
set_target_properties(tetrachord_softbody PROPERTIES INSTALL_RPATH $ORIGIN)

add_library(tetrachord_softbody_static STATIC)
foreach(part softbody_c soft soft_voice physics field)
    target_sources(tetrachord_softbody_static PRIVATE $<TARGET_OBJECTS:tetrachord_${part}>)
endforeach()
target_link_libraries(tetrachord_softbody_static PUBLIC tetrachord_static)
set_target_properties(tetrachord_softbody_static PROPERTIES
    LINKER_LANGUAGE CXX ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
add_dependencies(tetrachord_softbody tetrachord_softbody_static)  # they are installed together

foreach(target tetrachord_softbody tetrachord_softbody_static)
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
    set_target_properties(${target} PROPERTIES INTERFACE_COMPILE_FEATURES "")
    add_library(Tetrachord::${target} ALIAS ${target})
endforeach()
