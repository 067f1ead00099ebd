# The Windows build's libraries.

include(${CMAKE_CURRENT_LIST_DIR}/../cross/Libraries.cmake)

set(TETRACHORD_SOURCE_PACKAGES fmtlib highway imgui libsfml lua5.4 meshoptimizer tetgen)
fetch_sources(${TETRACHORD_SOURCE_PACKAGES})
host_headers(cereal CLI eigen3/Eigen eigen3/unsupported glm nlohmann toml++ xxhash.h stb)
header_targets(cereal::cereal CLI11::CLI11 Eigen3::Eigen glm::glm nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)
answer_packages(cereal cli11 eigen3 fmt glm hwy meshoptimizer nlohmann_json sfml tomlplusplus)

debian_library(fmt fmtlib include src/format.cc)
add_library(fmt::fmt ALIAS fmt)

debian_highway()

debian_library(meshoptimizer meshoptimizer src src/*.cpp)
add_library(meshoptimizer::meshoptimizer ALIAS meshoptimizer)

debian_library(lua lua5.4 src src/*.c)
set(LUA_INCLUDE_DIR ${TETRACHORD_SOURCES}/lua5.4/src CACHE PATH "")
set(LUA_CXX_LIBRARY lua CACHE STRING "")
file(CONFIGURE OUTPUT ${TETRACHORD_SOURCES}/lua5.4/src/lua5.4-deb-multiarch.h CONTENT "#define DEB_HOST_MULTIARCH \"\"\n")

debian_library(imgui imgui . imgui.cpp imgui_draw.cpp imgui_tables.cpp imgui_widgets.cpp backends/imgui_impl_opengl3.cpp)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/stb.cpp CONTENT [[
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_image.h>
#include <stb_image_write.h>
]])
target_sources(imgui PRIVATE ${PROJECT_BINARY_DIR}/stb.cpp)
target_include_directories(imgui SYSTEM PUBLIC ${headers}/stb ${headers})
target_link_libraries(imgui PUBLIC imm32)
add_library(PkgConfig::imgui ALIAS imgui)

debian_library(sfml-system libsfml include src/SFML/System/*.cpp src/SFML/System/Win32/*.cpp)
debian_library(sfml-window libsfml include src/SFML/Window/*.cpp src/SFML/Window/Win32/*.cpp)
get_target_property(window_sources sfml-window SOURCES)
list(FILTER window_sources EXCLUDE REGEX "/(Egl|EGL)[^/]*$")
set_target_properties(sfml-window PROPERTIES SOURCES "${window_sources}")
foreach(target sfml-system sfml-window)
    target_compile_definitions(${target} PUBLIC SFML_STATIC PRIVATE UNICODE _UNICODE)
    target_include_directories(${target} PRIVATE ${TETRACHORD_SOURCES}/libsfml/src)
    target_compile_features(${target} PRIVATE cxx_std_11)
endforeach()
target_link_libraries(sfml-system PUBLIC winmm)
target_link_libraries(sfml-window PUBLIC sfml-system opengl32 gdi32)

# TetGen stays a program of its own. Its exact arithmetic must not be optimised.
set(predicates ${TETRACHORD_SOURCES}/tetgen/predicates.cxx)
add_executable(tetgen ${TETRACHORD_SOURCES}/tetgen/tetgen.cxx ${predicates})
target_compile_options(tetgen PRIVATE -w -O2)
set_source_files_properties(${predicates} PROPERTIES COMPILE_OPTIONS -O0)
set_target_properties(tetgen PROPERTIES UNITY_BUILD OFF RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
install(TARGETS tetgen)
