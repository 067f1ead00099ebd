# The C API, as the shared and the static library that games link to.
add_library(tetrachord_c OBJECT)
_tetrachord_configure(tetrachord_c
    SOURCES api.cpp arguments.cpp mixing.cpp models.cpp reports.cpp
    PRIVATE tetrachord_sound_core)
math(EXPR version "${PROJECT_VERSION_MAJOR} * 10000 + ${PROJECT_VERSION_MINOR} * 100 + ${PROJECT_VERSION_PATCH}")
target_compile_definitions(tetrachord_c PRIVATE TETRACHORD_BUILDING TETRACHORD_VERSION=${version})

# A library can keep an operator new to itself on these two systems, though not beside LLVM's C++ library.
include(CheckCXXSymbolExists)
check_cxx_symbol_exists(_LIBCPP_VERSION version TETRACHORD_LIBCXX)
if(CMAKE_SYSTEM_NAME MATCHES "^(Linux|Windows)$" AND NOT TETRACHORD_LIBCXX)
    set(heap own_heap.cpp)
else()
    set(heap host_heap.cpp)
endif()

add_library(tetrachord SHARED $<TARGET_OBJECTS:tetrachord_c>)
_tetrachord_configure(tetrachord SOURCES ${heap} PRIVATE tetrachord_sound_core)
target_compile_definitions(tetrachord PRIVATE TETRACHORD_BUILDING)
set_target_properties(tetrachord PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION 0
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    # Hidden visibility alone would still export the standard library's templates.
    target_link_options(tetrachord PRIVATE
        LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:--gc-sections LINKER:--as-needed)
endif()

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
