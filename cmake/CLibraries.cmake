# What the two C libraries have in common.

# A library can keep an operator new to itself on these two systems, though not beside LLVM's C++ library.
include(CheckCXXSymbolExists)
check_cxx_symbol_exists(_LIBCPP_VERSION version TETRACHORD_LIBCXX)
set(TETRACHORD_OWN_HEAP OFF)
if(CMAKE_SYSTEM_NAME MATCHES "^(Linux|Windows)$" AND NOT TETRACHORD_LIBCXX)
    set(TETRACHORD_OWN_HEAP ON)
endif()

# For a shared library that offers C calls alone.
function(tetrachord_export_c_only target)
    set_target_properties(${target} PROPERTIES
        VERSION ${PROJECT_VERSION} SOVERSION 0
        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
    if(CMAKE_SYSTEM_NAME STREQUAL Linux)
        # Hidden visibility alone would still export the standard library's templates.
        target_link_options(${target} PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/runtime/sound/c/exports.map
                                              LINKER:--gc-sections LINKER:--as-needed)
    endif()
endfunction()
