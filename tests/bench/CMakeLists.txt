tetrachord_library(bench_support
    SOURCES bench.cpp
    PUBLIC tetrachord_test_support)

find_package(Jolt QUIET)
if(Jolt_FOUND)
    # Jolt's package chooses its debugging aids by our build type, but they must match the library's own.
    get_target_property(jolt_builds Jolt::Jolt IMPORTED_CONFIGURATIONS)
    if(jolt_builds STREQUAL DISTRIBUTION)
        get_target_property(jolt_definitions Jolt::Jolt INTERFACE_COMPILE_DEFINITIONS)
        list(FILTER jolt_definitions EXCLUDE REGEX "JPH_(DEBUG_RENDERER|PROFILE_ENABLED)")
        set_target_properties(Jolt::Jolt PROPERTIES INTERFACE_COMPILE_DEFINITIONS "${jolt_definitions};JPH_NO_DEBUG")
    endif()
endif()

# Gives bench_NAME its peer from Jolt, where that is installed. Jolt's compiler flags reach that one source alone.
function(tetrachord_bench_jolt name source)
    if(NOT Jolt_FOUND)
        return()
    endif()
    tetrachord_library(jolt_${name} SOURCES ${source} PRIVATE Jolt::Jolt tetrachord_base)
    set_target_properties(tetrachord_jolt_${name} PROPERTIES EXCLUDE_FROM_ALL ON)
    target_link_libraries(bench_${name} PRIVATE tetrachord_jolt_${name})
    target_compile_definitions(bench_${name} PRIVATE TETRACHORD_JOLT)
endfunction()

tetrachord_add_folders(.)
