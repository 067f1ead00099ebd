# find_package(Tetrachord) gives the C library Tetrachord::tetrachord, and the function tetrachord_cook. Unless only that
# library was installed, it also gives Tetrachord::tetconvert and the C library Tetrachord::tetrachord_softbody. Each C
# library has a twin whose name ends in _static.
#
# The component `physics` is the C++ libraries Tetrachord::tetrachord_physics, tetrachord_soft and tetrachord_water.
include(${CMAKE_CURRENT_LIST_DIR}/TetrachordTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/TetrachordCook.cmake)

set(Tetrachord_physics_FOUND FALSE)
if(EXISTS ${CMAKE_CURRENT_LIST_DIR}/TetrachordPhysicsTargets.cmake AND CMAKE_CXX_COMPILER_LOADED)
    find_package(glm QUIET)
    find_package(hwy QUIET)
    find_package(Threads QUIET)
    if(glm_FOUND AND hwy_FOUND AND Threads_FOUND)
        include(${CMAKE_CURRENT_LIST_DIR}/TetrachordPhysicsTargets.cmake)
        set(Tetrachord_physics_FOUND TRUE)
    endif()
endif()
if(Tetrachord_FIND_REQUIRED_physics AND NOT Tetrachord_physics_FOUND)
    set(Tetrachord_FOUND FALSE)
    set(Tetrachord_NOT_FOUND_MESSAGE
        "The component physics needs a whole Linux package, a project with the language CXX, and glm and Highway.")
endif()
