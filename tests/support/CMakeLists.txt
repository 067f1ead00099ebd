tetrachord_library(test_support
    SOURCES meshes.cpp ringing_asset.cpp signal.cpp workspace.cpp
    PUBLIC tetrachord_os)
target_compile_definitions(tetrachord_test_support PRIVATE
    TETRACHORD_SOURCE_DIR="${PROJECT_SOURCE_DIR}" TETRACHORD_BINARY_DIR="${PROJECT_BINARY_DIR}")
