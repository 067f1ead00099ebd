# The C API, as the shared library that games link to.
add_library(tetrachord SHARED)
_tetrachord_configure(tetrachord SOURCES api.cpp arguments.cpp reports.cpp PRIVATE tetrachord_sound_core)
target_compile_definitions(tetrachord PRIVATE TETRACHORD_BUILDING)
target_include_directories(tetrachord PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
set_target_properties(tetrachord PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION 0
    INTERFACE_COMPILE_FEATURES ""
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    # Hidden visibility alone would still export the standard library's templates.
    target_link_options(tetrachord PRIVATE
        LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:--gc-sections LINKER:--as-needed)
endif()
