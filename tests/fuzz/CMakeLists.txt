tetrachord_library(fuzz_targets
    SOURCES asset_bytes.cpp asset_targets.cpp c_api_target.cpp mesh_targets.cpp soft_api_target.cpp targets.cpp
            wav_target.cpp
    PRIVATE tetrachord_softbody tetrachord_import tetrachord_script tetrachord_test_support)

tetrachord_test(fuzz SOURCES replay_test.cpp PRIVATE tetrachord_fuzz_targets)

# It links only in a build with TETRACHORD_SANITIZE.
tetrachord_executable(fuzzer tests SOURCES fuzzer.cpp PRIVATE tetrachord_fuzz_targets)
set_target_properties(fuzzer PROPERTIES EXCLUDE_FROM_ALL ON)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
