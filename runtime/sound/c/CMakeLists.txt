# The C API, as the shared and the static library that games link to.
add_library(tetrachord_c OBJECT)
_tetrachord_configure(tetrachord_c
    SOURCES api.cpp arguments.cpp mixing.cpp models.cpp reports.cpp services.cpp
    PRIVATE tetrachord_sound_core)
math(EXPR version "${PROJECT_VERSION_MAJOR} * 10000 + ${PROJECT_VERSION_MINOR} * 100 + ${PROJECT_VERSION_PATCH}")
target_compile_definitions(tetrachord_c PRIVATE TETRACHORD_BUILDING TETRACHORD_VERSION=${version})

set(heap host_heap.cpp)
if(TETRACHORD_OWN_HEAP)
    set(heap operators.cpp own_heap.cpp)
endif()

add_library(tetrachord SHARED $<TARGET_OBJECTS:tetrachord_c>)
_tetrachord_configure(tetrachord SOURCES ${heap} PRIVATE tetrachord_sound_core)
target_compile_definitions(tetrachord PRIVATE TETRACHORD_BUILDING)
tetrachord_export_c_only(tetrachord)

# One archive that holds all but Highway and the C++ runtime.
add_library(tetrachord_static STATIC
    $<TARGET_OBJECTS:tetrachord_c> $<TARGET_OBJECTS:tetrachord_sound_core> $<TARGET_OBJECTS:tetrachord_formats>)
_tetrachord_configure(tetrachord_static SOURCES host_heap.cpp PRIVATE $<BUILD_INTERFACE:tetrachord_sound_core>)
target_link_libraries(tetrachord_static INTERFACE $<INSTALL_INTERFACE:hwy>)
if(NOT MSVC AND NOT TETRACHORD_LIBCXX)
    target_link_libraries(tetrachord_static INTERFACE stdc++ m)
endif()
set_target_properties(tetrachord_static PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
add_dependencies(tetrachord tetrachord_static)  # they are installed together

foreach(target tetrachord tetrachord_static)
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
    set_target_properties(${target} PROPERTIES INTERFACE_COMPILE_FEATURES "")
endforeach()
