# The notices that the binaries must travel with, taken from the system's packages. docs/licences.md lists the libraries.

if(WIN32)
    set(copyright_folder .)
else()
    set(copyright_folder share/doc/tetrachord)
endif()
cmake_path(SET notices_folder NORMALIZE ${copyright_folder}/licences)

# Installs a text, and each of Debian's common licences that it refers to in place of quoting it.
function(tetrachord_install_notice file name)
    if(NOT EXISTS ${file})
        set_property(GLOBAL APPEND PROPERTY TETRACHORD_MISSING_NOTICES ${file})
        return()
    endif()
    file(REAL_PATH ${file} file)
    cmake_path(GET name PARENT_PATH folder)
    cmake_path(GET name FILENAME name)
    install(FILES ${file} DESTINATION ${notices_folder}/${folder} RENAME ${name})
    file(READ ${file} text)
    string(REGEX MATCHALL "/usr/share/common-licenses/[A-Za-z0-9.-]*[A-Za-z0-9]" references "${text}")
    list(REMOVE_DUPLICATES references)
    foreach(reference IN LISTS references)
        if(EXISTS ${reference})
            cmake_path(GET reference FILENAME licence)
            tetrachord_install_notice(${reference} common/${licence})
        endif()
    endforeach()
endfunction()

set(packages libcereal-dev libglm-dev libxxhash-dev)
if(NOT TETRACHORD_SOUND_ONLY)
    list(APPEND packages libcli11-dev libeigen3-dev libstb-dev libtomlplusplus-dev nlohmann-json3-dev)
endif()
if(WIN32)
    list(APPEND packages gcc-mingw-w64-base mingw-w64-common)
    foreach(package IN LISTS TETRACHORD_SOURCE_PACKAGES)
        tetrachord_install_notice(${TETRACHORD_SOURCES}/${package}/debian/copyright ${package}.txt)
    endforeach()
    # TetGen's licence, the AGPL, asks for its source too.
    install(DIRECTORY ${TETRACHORD_SOURCES}/tetgen/ DESTINATION ${notices_folder}/tetgen-source PATTERN .pc EXCLUDE)
elseif(TETRACHORD_SOUND_ONLY)
    list(APPEND packages libhwy-dev)
else()
    list(APPEND packages libegl-dev libfmt-dev libhwy-dev libimgui-dev liblua5.4-dev libmeshoptimizer-dev libopenal-dev
                         libsfml-dev libx11-dev)
endif()
if(TETRACHORD_ASSIMP)
    list(APPEND packages libassimp-dev libdraco-dev libminizip-dev libpugixml-dev)
endif()
if(OPENBLAS_LIBRARY)
    list(APPEND packages libopenblas-dev)
endif()

file(READ ${PROJECT_SOURCE_DIR}/LICENSE copyright)
string(APPEND copyright "
The binaries hold or link to libraries by others. Their notices are in the folder `licences`, and the
texts that those cite from /usr/share/common-licenses are in `licences/common`.
")
if(TETRACHORD_SOLVER STREQUAL "cholmod")
    list(APPEND packages libsuitesparse-dev)
    tetrachord_install_notice(/usr/share/common-licenses/GPL-3 common/GPL-3)
    string(APPEND copyright "
tetconvert and springgen link to CHOLMOD, whose supernodal part is under the GNU General Public License,
version 2 or later. These two binaries are therefore passed on under version 3 of that licence, with
no warranty: see licences/common/GPL-3. Whoever passes them on must offer their source too.
")
endif()
file(CONFIGURE OUTPUT copyright CONTENT "${copyright}" @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/copyright DESTINATION ${copyright_folder})

foreach(package IN LISTS packages)
    tetrachord_install_notice(/usr/share/doc/${package}/copyright ${package}.txt)
endforeach()

# A system that keeps these texts elsewhere can install, but it cannot make a package to pass on.
get_property(missing GLOBAL PROPERTY TETRACHORD_MISSING_NOTICES)
if(missing)
    list(JOIN missing ", " missing)
    set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_BINARY_DIR}/MissingNotices.cmake)
    file(CONFIGURE OUTPUT ${CPACK_PROJECT_CONFIG_FILE} CONTENT [[
message(FATAL_ERROR "A package must carry these notices, which are missing: ${missing}. Make it on Debian or Ubuntu.")
]])
endif()
