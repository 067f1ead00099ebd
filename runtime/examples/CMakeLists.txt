# Small hosts for the C API, built into examples/.
tetrachord_executable(knock examples SOURCES knock.c PRIVATE tetrachord)
tetrachord_executable(bounce examples SOURCES bounce.c PRIVATE tetrachord_softbody m)
set_target_properties(bounce knock PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)

find_package(Bullet MODULE)
if(BULLET_FOUND)
    tetrachord_executable(bullet_host examples SOURCES bullet_host.cpp PRIVATE tetrachord ${BULLET_LIBRARIES})
    target_include_directories(bullet_host SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
endif()

# Soft bodies as C++ middleware.
tetrachord_executable(soft_ball examples SOURCES soft_ball.cpp PRIVATE tetrachord_soft)
