# The peer gets every advantage that the compiler can give it.
set(peer ${CMAKE_CURRENT_BINARY_DIR}/faust_bank.cpp)
add_custom_command(OUTPUT ${peer}
    COMMAND faust -vec -cn FaustBank -a ${CMAKE_CURRENT_SOURCE_DIR}/faust_bank.arch
            ${CMAKE_CURRENT_SOURCE_DIR}/faust_bank.dsp -o ${peer}
    DEPENDS faust_bank.arch faust_bank.dsp
    VERBATIM)
set_source_files_properties(${peer} PROPERTIES COMPILE_OPTIONS "-O3;-march=native;-ffast-math;-w")
# Highway 1.0 cannot dispatch from a baseline that includes the later AVX-512 extensions, and this needs no dispatch.
set_source_files_properties(multiply_add_limit.cpp PROPERTIES
    COMPILE_OPTIONS "-O3;-march=native" COMPILE_DEFINITIONS HWY_COMPILE_ONLY_STATIC)
find_package(hwy REQUIRED)

tetrachord_bench(sound
    SOURCES multiply_add_limit.cpp sound_bench.cpp ${peer}
    PRIVATE tetrachord_sound hwy::hwy)
