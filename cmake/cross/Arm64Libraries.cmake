# The Arm64 build's libraries.

include(${CMAKE_CURRENT_LIST_DIR}/Libraries.cmake)

fetch_sources(highway)
debian_highway()
host_headers(cereal eigen3/Eigen glm xxhash.h)
header_targets(cereal::cereal Eigen3::Eigen glm::glm)
answer_packages(cereal eigen3 glm hwy)

if(TETRACHORD_TESTS)
    host_headers(catch2 fmt)
    if(NOT EXISTS ${headers}/catch2/catch.hpp)
        message(FATAL_ERROR "The Arm64 tests need Catch2 2, which is all headers. Use Debian 12, or -DTETRACHORD_TESTS=OFF.")
    endif()
    header_targets(CLI11::CLI11 fmt::fmt)
    target_compile_definitions(fmt::fmt INTERFACE FMT_HEADER_ONLY)
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/catch.cpp CONTENT "#define CATCH_CONFIG_MAIN\n#include <catch2/catch.hpp>\n")
    add_library(catch_main STATIC ${PROJECT_BINARY_DIR}/catch.cpp)
    target_include_directories(catch_main SYSTEM PUBLIC ${headers})
    target_compile_options(catch_main PRIVATE -O0)
    add_library(Catch2::Catch2WithMain ALIAS catch_main)
    answer_packages(catch2 cli11 fmt)
endif()
