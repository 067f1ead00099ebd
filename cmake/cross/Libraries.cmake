# Libraries for a cross-build, from the host's headers and Debian's source packages. Each find_package in the project is
# answered by a target made with these, so the other CMake files need not know that they are cross-compiling.

set(TETRACHORD_SOURCES ${PROJECT_BINARY_DIR}/sources CACHE PATH "Where Debian's source packages are unpacked")
set(headers ${PROJECT_BINARY_DIR}/headers)
set(XXHASH_INCLUDE_DIR ${headers} CACHE PATH "")
file(MAKE_DIRECTORY ${headers})

function(fetch_sources)
    execute_process(COMMAND ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/fetch-sources ${TETRACHORD_SOURCES} ${ARGN}
                    COMMAND_ERROR_IS_FATAL ANY)
endfunction()

# Links the host's header-only libraries into one folder, which keeps the rest of its headers out of reach.
function(host_headers)
    foreach(name IN LISTS ARGN)
        find_file(found_${name} ${name} PATHS /usr/include /usr/local/include /opt/homebrew/include
                  NO_CMAKE_FIND_ROOT_PATH NO_CACHE REQUIRED)
        cmake_path(GET name FILENAME link)
        file(CREATE_LINK ${found_${name}} ${headers}/${link} SYMBOLIC)
    endforeach()
endfunction()

function(header_targets)
    foreach(target IN LISTS ARGN)
        add_library(${target} INTERFACE IMPORTED GLOBAL)
        target_include_directories(${target} INTERFACE ${headers})
    endforeach()
endfunction()

function(answer_packages)
    foreach(package IN LISTS ARGN)
        file(WRITE ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/${package}-config.cmake "")
        file(WRITE ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/${package}-config-version.cmake "set(PACKAGE_VERSION_COMPATIBLE TRUE)")
    endforeach()
endfunction()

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

function(debian_highway)
    debian_library(highway highway . hwy/aligned_allocator.cc hwy/per_target.cc hwy/targets.cc)
    target_compile_definitions(highway PUBLIC HWY_STATIC_DEFINE)
    add_library(hwy::hwy ALIAS highway)
endfunction()
