# The sound library as one WebAssembly module. Other builds have the first target only so that it is linted.
tetrachord_library(web_shape SOURCES shape.cpp PRIVATE tetrachord_formats)
set_target_properties(tetrachord_web_shape PROPERTIES EXCLUDE_FROM_ALL ON)
if(NOT EMSCRIPTEN)
    return()
endif()

set(header ${PROJECT_SOURCE_DIR}/runtime/sound/c/tetrachord.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
file(READ ${header} text)
string(REGEX MATCHALL "\nTC_API [^(]+" calls "${text}")
list(TRANSFORM calls REPLACE ".*[ *]" _)
list(APPEND calls _malloc _free _tcw_read_shape _tcw_release_shape)
list(JOIN calls , calls)

add_executable(tetrachord_wasm $<TARGET_OBJECTS:tetrachord_web_shape>)
target_link_libraries(tetrachord_wasm PRIVATE tetrachord_static)
set_target_properties(tetrachord_wasm PROPERTIES OUTPUT_NAME tetrachord SUFFIX .wasm LINKER_LANGUAGE CXX
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# The code is optimised as it is compiled. Linking at -O0 leaves out Binaryen's optimiser, of which conda-forge has too
# old a version, and takes the system libraries that come ready built. A lack of memory, which is all that throws, traps.
target_link_options(tetrachord_wasm PRIVATE
    -O0 --no-entry -sSTANDALONE_WASM -sALLOW_MEMORY_GROWTH -sINITIAL_MEMORY=16MB -sSTACK_SIZE=1MB
    -sEXPORTED_FUNCTIONS=${calls} LINKER:--strip-all,--compress-relocations -Wno-version-check)

# What runs only as a model is loaded is built small.
foreach(target tetrachord_formats tetrachord_c tetrachord_web_shape)
    target_compile_options(${target} PRIVATE -Os)
endforeach()
