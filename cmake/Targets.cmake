# One way to declare each kind of target, so that all get the same warnings and the same lint.
#
#   tetrachord_library(NAME SOURCES ... [PUBLIC libs] [PRIVATE libs])   the static library tetrachord_NAME
#   tetrachord_program(NAME SOURCES ... [PRIVATE libs])                 bin/NAME
#   tetrachord_test(NAME SOURCES ... [PRIVATE libs] [NEEDS programs])   tests/test_NAME, run by ctest
#   tetrachord_bench(NAME SOURCES ... [PRIVATE libs] [NEEDS programs])  bench/bench_NAME
#
# Each also takes SIMD: sources that include themselves once for every Highway target.

include(${CMAKE_CURRENT_LIST_DIR}/Lint.cmake)

# Adds every folder directly below the given ones that has a CMakeLists.txt.
function(tetrachord_add_folders)
    list(TRANSFORM ARGN APPEND /*/CMakeLists.txt OUTPUT_VARIABLE patterns)
    file(GLOB lists CONFIGURE_DEPENDS ${patterns})
    foreach(list IN LISTS lists)
        cmake_path(GET list PARENT_PATH folder)
        add_subdirectory(${folder})
    endforeach()
endfunction()

function(_tetrachord_configure target)
    cmake_parse_arguments(arg "" "" "SOURCES;SIMD;PUBLIC;PRIVATE;NEEDS" ${ARGN})
    target_sources(${target} PRIVATE ${arg_SOURCES} ${arg_SIMD})
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
    target_compile_features(${target} PUBLIC cxx_std_20)
    target_link_libraries(${target} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
    if(NOT MSVC)
        # GCC reports overlaps, overflows and bad frees that are not there in inlined std::string and std::vector code.
        target_compile_options(${target} PRIVATE
            -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
            -fno-math-errno -ffunction-sections -fdata-sections
            "$<$<CXX_COMPILER_ID:GNU>:-Wno-restrict;-Wno-stringop-overflow;-Wno-psabi>"
            $<$<AND:$<CXX_COMPILER_ID:GNU>,$<VERSION_GREATER:$<CXX_COMPILER_VERSION>,14>>:-Wno-free-nonheap-object>
            $<$<BOOL:${TETRACHORD_WERROR}>:-Werror>)
    endif()
    if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64|ARM64)$")
        # Every such processor has NEON, and SVE would take our plain loops. The second name turns off the target
        # attributes that go with Highway's dispatch, across which GCC cannot inline a vector's constructor.
        target_compile_definitions(${target} PRIVATE HWY_COMPILE_ONLY_STATIC TOOLCHAIN_MISS_SYS_AUXV_H)
    endif()
    set_source_files_properties(${arg_SIMD} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    if(CMAKE_UNITY_BUILD AND CMAKE_CXX_COMPILER_ID STREQUAL Clang)
        target_compile_options(${target} PRIVATE -Wno-shadow)
    elseif(CMAKE_UNITY_BUILD AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
        # Read as one unit, a file's own names are in scope in the next, and each file looks like a header.
        target_compile_options(${target} PRIVATE
            "$<$<COMPILE_LANGUAGE:CXX>:-Wno-shadow;-Wshadow=local;-Wno-subobject-linkage>")
    endif()
    if(TETRACHORD_SANITIZE)
        tetrachord_sanitize(${target})
        list(REMOVE_ITEM arg_NEEDS demos small_demos springgen tetconvert)
    endif()
    if(arg_NEEDS)
        add_dependencies(${target} ${arg_NEEDS})
    endif()
    tetrachord_lint(${target} TOGETHER ${arg_SOURCES} ALONE ${arg_SIMD})
endfunction()

function(tetrachord_library name)
    add_library(tetrachord_${name} STATIC)
    _tetrachord_configure(tetrachord_${name} ${ARGN})
endfunction()

function(tetrachord_executable target folder)
    add_executable(${target})
    set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
    _tetrachord_configure(${target} ${ARGN})
endfunction()

function(tetrachord_program name)
    tetrachord_executable(${name} bin ${ARGN})
endfunction()

function(tetrachord_test name)
    tetrachord_executable(test_${name} tests ${ARGN})
    target_link_libraries(test_${name} PRIVATE tetrachord_test_support Catch2::Catch2WithMain)
    # Tests spend their time in the libraries, so they are built for a quick compile.
    if(NOT TETRACHORD_SANITIZE)
        target_compile_options(test_${name} PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-Og>)
    endif()
    if(name IN_LIST TETRACHORD_UNSANITIZED_TESTS)
        return()
    endif()
    add_dependencies(tests test_${name})
    add_test(NAME ${name} COMMAND test_${name} --rng-seed 0)  # Catch2 3 would draw one
    set_tests_properties(${name} PROPERTIES TIMEOUT 900)
endfunction()

function(tetrachord_bench name)
    tetrachord_executable(bench_${name} bench ${ARGN})
    target_link_libraries(bench_${name} PRIVATE tetrachord_bench_support)
    set_target_properties(bench_${name} PROPERTIES EXCLUDE_FROM_ALL ON)
    add_dependencies(benchmarks bench_${name})
endfunction()
