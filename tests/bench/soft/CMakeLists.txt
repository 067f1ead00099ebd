find_package(Bullet MODULE)

if(BULLET_FOUND)
    tetrachord_bench(soft
        SOURCES soft_bench.cpp
        PRIVATE tetrachord_soft tetrachord_sound ${BULLET_LIBRARIES}
        NEEDS tetconvert)
    target_include_directories(bench_soft SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
    tetrachord_bench_jolt(soft jolt_soft_body.cpp)
endif()
