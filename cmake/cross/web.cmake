# Compiles the sound library to WebAssembly, with the Emscripten on the PATH. `./dev web` uses it.
execute_process(COMMAND em-config EMSCRIPTEN_ROOT OUTPUT_VARIABLE emscripten OUTPUT_STRIP_TRAILING_WHITESPACE
                COMMAND_ERROR_IS_FATAL ANY)
include(${emscripten}/cmake/Modules/Platform/Emscripten.cmake)

# A module is for one instruction set, and in that case Highway is all headers.
set(CMAKE_CXX_FLAGS_INIT "-msimd128 -DHWY_COMPILE_ONLY_STATIC")
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)

set(TETRACHORD_SOUND_ONLY ON CACHE BOOL "")
set(TETRACHORD_TESTS OFF CACHE BOOL "")
set(CMAKE_PROJECT_Tetrachord_INCLUDE ${CMAKE_CURRENT_LIST_DIR}/WebLibraries.cmake)
