# The Windows build's libraries, compiled from Debian's source packages. Each find_package in the project is answered
# by a target made here, so the other CMake files need not know that they are cross-compiling.

set(TETRACHORD_SOURCES ${PROJECT_BINARY_DIR}/sources CACHE PATH "Where Debian's source packages are unpacked")
set(TETRACHORD_SOURCE_PACKAGES fmtlib highway imgui libsfml lua5.4 meshoptimizer tetgen)
execute_process(COMMAND ${CMAKE_CURRENT_LIST_DIR}/fetch-sources ${TETRACHORD_SOURCES} ${TETRACHORD_SOURCE_PACKAGES}
                COMMAND_ERROR_IS_FATAL ANY)

# Header-only libraries are the host's own. They are linked into one folder, which keeps Linux's headers out of reach.
set(headers ${PROJECT_BINARY_DIR}/headers)
file(MAKE_DIRECTORY ${headers})
foreach(name cereal CLI eigen3/Eigen eigen3/unsupported glm nlohmann toml++ xxhash.h stb)
    cmake_path(GET name FILENAME link)
    file(CREATE_LINK /usr/include/${name} ${headers}/${link} SYMBOLIC)
endforeach()
set(XXHASH_INCLUDE_DIR ${headers} CACHE PATH "")
foreach(target cereal::cereal CLI11::CLI11 Eigen3::Eigen glm::glm nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)
    add_library(${target} INTERFACE IMPORTED GLOBAL)
    target_include_directories(${target} INTERFACE ${headers})
endforeach()

foreach(package cereal cli11 eigen3 fmt glm hwy meshoptimizer nlohmann_json sfml tomlplusplus)
    file(WRITE ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/${package}-config.cmake "")
    file(WRITE ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/${package}-config-version.cmake "set(PACKAGE_VERSION_COMPATIBLE TRUE)")
endforeach()

# A static library of the files that match the patterns, within one source package.
function(debian_library name package include)
    list(TRANSFORM ARGN PREPEND ${TETRACHORD_SOURCES}/${package}/)
    file(GLOB sources ${ARGN})
    list(FILTER sources EXCLUDE REGEX "/luac?\\.c$")
    set_source_files_properties(${sources} PROPERTIES LANGUAGE CXX)  # Lua too: its errors must be exceptions
    add_library(${name} STATIC ${sources})
    target_include_directories(${name} SYSTEM PUBLIC ${TETRACHORD_SOURCES}/${package}/${include})
    target_compile_options(${name} PRIVATE -w -O2)
    set_target_properties(${name} PROPERTIES UNITY_BUILD OFF)
endfunction()

debian_library(fmt fmtlib include src/format.cc)
add_library(fmt::fmt ALIAS fmt)

debian_library(hwy highway . hwy/aligned_allocator.cc hwy/per_target.cc hwy/targets.cc)
target_compile_definitions(hwy PUBLIC HWY_STATIC_DEFINE)
add_library(hwy::hwy ALIAS hwy)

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
