# One instrumented build serves the tests under AddressSanitizer and UndefinedBehaviorSanitizer, and the fuzzer.
# It cooks nothing itself: ./dev links the ordinary build's tetconvert and springgen into its bin/.
if(NOT TETRACHORD_SANITIZE)
    return()
endif()

add_compile_options(-O1 -gline-tables-only -fno-omit-frame-pointer
    -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all)
add_link_options(-fsanitize=address,undefined)

# Instrumented kernels are slow to compile, so only AVX2 and the plainest instruction set are kept.
add_compile_definitions(_GLIBCXX_ASSERTIONS HWY_DISABLED_TARGETS=HWY_SSSE3+HWY_SSE4+HWY_AVX3+HWY_AVX3_DL)

# `threads` replaces the allocator, and the others build hosts with the system's compiler.
set(TETRACHORD_UNSANITIZED_TESTS compatibility docs install threads)

function(tetrachord_sanitize target)
    # What spends no time in loops of its own compiles in a third of the time unoptimised.
    if(target MATCHES "^(test_.*|tetplay|tetview|tetrachord_(inspect|materials|player|render|scene|script|viewer|window))$")
        target_compile_options(${target} PRIVATE -O0)
    endif()
    # Mesa's driver keeps a few bytes until exit, which seem leaked if it is unloaded first.
    if(target MATCHES "^(tetplay|tetview)$")
        set(source ${CMAKE_CURRENT_BINARY_DIR}/keep_loaded.cpp)
        file(CONFIGURE OUTPUT ${source} CONTENT
             "extern \"C\" [[gnu::visibility(\"default\")]] int dlclose(void*) noexcept { return 0; }\n")
        target_sources(${target} PRIVATE ${source})
    endif()
    # Coverage goes only where the fuzzer does. Tracing comparisons helps it to guess a parser's keywords, and
    # triples the time of a numerical loop.
    set(fuzzed "author|c|field|formats|geometry|import|match|physics|scene|soft|soft_voice|softbody_c|sound_core|water|wav")
    if(NOT target MATCHES "^tetrachord(_(${fuzzed}))?$")
        target_compile_options(${target} PRIVATE -fno-sanitize=fuzzer-no-link)
    elseif(NOT target MATCHES "_(author|import)$")
        target_compile_options(${target} PRIVATE -fno-sanitize-coverage=trace-cmp,stack-depth,indirect-calls)
    endif()
endfunction()
