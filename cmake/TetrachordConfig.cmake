# find_package(Tetrachord) gives Tetrachord::tetrachord, the C library, and Tetrachord::tetrachord_static;
# Tetrachord::tetconvert, unless only the library was installed; and the function tetrachord_cook.
include(${CMAKE_CURRENT_LIST_DIR}/TetrachordTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/TetrachordCook.cmake)
