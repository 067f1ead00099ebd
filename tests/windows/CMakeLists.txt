# DirectSound under Wine: `./dev wine`. It stays out of ctest, as it needs MinGW, Wine and PulseAudio.
find_program(MINGW_CXX x86_64-w64-mingw32-g++-posix)
if(NOT MINGW_CXX)
    return()
endif()

# Only glm may be taken from the host's headers.
find_path(GLM_FOLDER glm.hpp PATH_SUFFIXES glm REQUIRED)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/include)
file(CREATE_LINK ${GLM_FOLDER} ${CMAKE_CURRENT_BINARY_DIR}/include/glm SYMBOLIC)
set(flags -std=c++20 -I${PROJECT_SOURCE_DIR} -isystem${CMAKE_CURRENT_BINARY_DIR}/include)

set(device ${PROJECT_SOURCE_DIR}/runtime/device)
set(sources ${PROJECT_SOURCE_DIR}/tests/device/play_tone.cpp ${device}/device.cpp ${device}/direct_sound_windows.cpp
            ${device}/loop_stream.cpp ${device}/silence.cpp)
add_custom_command(OUTPUT ${PROJECT_BINARY_DIR}/tests/play_tone_windows.exe
    COMMAND ${MINGW_CXX} ${flags} -O1 -Wall -Werror -static ${sources} -ldsound -lwinmm
            -o ${PROJECT_BINARY_DIR}/tests/play_tone_windows.exe
    DEPENDS ${sources} tetrachord_device
    VERBATIM)
add_custom_target(play_tone_exe DEPENDS ${PROJECT_BINARY_DIR}/tests/play_tone_windows.exe)

tetrachord_executable(test_wine tests
    SOURCES direct_sound_test.cpp
    PRIVATE tetrachord_test_support Catch2::Catch2WithMain
    NEEDS play_tone_exe)
set_target_properties(test_wine PROPERTIES EXCLUDE_FROM_ALL ON)

# The sources that only Windows compiles are linted against MinGW's headers.
if(TETRACHORD_CLANG_TIDY)
    execute_process(COMMAND ${MINGW_CXX} -print-file-name=include/c++ OUTPUT_VARIABLE library OUTPUT_STRIP_TRAILING_WHITESPACE)
    add_custom_target(lint_windows
        COMMAND ${TETRACHORD_CLANG_TIDY} --quiet ${device}/direct_sound_windows.cpp
                ${PROJECT_SOURCE_DIR}/formats/os/system_windows.cpp
                -- ${flags} -w --target=x86_64-w64-mingw32 -nostdinc++ -isystem${library} -isystem${library}/x86_64-w64-mingw32
        VERBATIM)
    add_dependencies(lint lint_windows)
endif()
