find_package(Bullet QUIET)
if(NOT BULLET_FOUND)
    message(STATUS "Bullet was not found, so bench_physics is left out")
    return()
endif()

tetrachord_bench(physics
    SOURCES bullet_world.cpp our_world.cpp physics_bench.cpp
    PRIVATE tetrachord_physics_rig ${BULLET_DYNAMICS_LIBRARY} ${BULLET_COLLISION_LIBRARY} ${BULLET_MATH_LIBRARY}
    NEEDS tetconvert)
target_include_directories(bench_physics SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
tetrachord_bench_jolt(physics jolt_world.cpp)
