# The peer gets every advantage that the compiler can give it.
function(faust_peer name)
    set(source ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
    add_custom_command(OUTPUT ${source}
        COMMAND faust ${ARGN} -cn ${name} -a ${CMAKE_CURRENT_SOURCE_DIR}/faust_bank.arch
                ${CMAKE_CURRENT_SOURCE_DIR}/faust_bank.dsp -o ${source}
        DEPENDS faust_bank.arch faust_bank.dsp
        VERBATIM)
    set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS "-O3;-march=native;-ffast-math;-w")
    set(peers ${peers} ${source} PARENT_SCOPE)
endfunction()

faust_peer(faust_vec -vec)
# Faust's manual advises a search of its options. On Zen 4 this beat -scal, vectors of 8 to 32, -lv 1 and Clang.
# It also beat a bank written by hand with no input and no zeros, so it is the peer for free ringing too.
faust_peer(faust_tuned -vec -vs 4)

# Highway 1.0 cannot dispatch from a baseline that includes the later AVX-512 extensions, and this needs no dispatch.
set_source_files_properties(multiply_add_limit.cpp PROPERTIES
    COMPILE_OPTIONS "-O3;-march=native" COMPILE_DEFINITIONS HWY_COMPILE_ONLY_STATIC)
find_package(hwy REQUIRED)

tetrachord_bench(sound
    SOURCES multiply_add_limit.cpp resonators.cpp sound_bench.cpp ${peers}
    PRIVATE tetrachord_sound hwy::hwy)
