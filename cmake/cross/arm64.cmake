# Cross-compiles the sound library for 64-bit Arm Linux, and runs its tests under qemu-user. `./dev arm64` uses it.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)

# A processor with NEON and no SVE, as most phones and consoles have.
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -cpu cortex-a72 -L /usr/aarch64-linux-gnu)

set(CMAKE_FIND_ROOT_PATH /usr/aarch64-linux-gnu)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
foreach(kind LIBRARY INCLUDE PACKAGE)
    set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()

set(TETRACHORD_SOUND_ONLY ON CACHE BOOL "")
set(TETRACHORD_TESTS ON CACHE BOOL "")
set(CMAKE_PROJECT_Tetrachord_INCLUDE ${CMAKE_CURRENT_LIST_DIR}/Arm64Libraries.cmake)
