tetrachord_library(fuzz_targets
    SOURCES asset_bytes.cpp asset_targets.cpp c_api_target.cpp mesh_targets.cpp settings_target.cpp
            soft_api_target.cpp targets.cpp wav_target.cpp
    PRIVATE tetrachord_author tetrachord_import tetrachord_match tetrachord_script tetrachord_softbody
            tetrachord_test_support)
if(TETRACHORD_ASSIMP)
    target_sources(tetrachord_fuzz_targets PRIVATE scene_file_targets.cpp)
    target_compile_definitions(tetrachord_fuzz_targets PUBLIC TETRACHORD_ASSIMP=1)
    target_link_libraries(tetrachord_fuzz_targets PRIVATE PkgConfig::unpackers)
endif()

tetrachord_test(fuzz SOURCES replay_test.cpp PRIVATE tetrachord_fuzz_targets)

# It links only in a build with TETRACHORD_SANITIZE.
tetrachord_executable(fuzzer tests SOURCES fuzzer.cpp PRIVATE tetrachord_fuzz_targets)
set_target_properties(fuzzer PROPERTIES EXCLUDE_FROM_ALL ON)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
