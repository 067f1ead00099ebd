# What release 0.1.0 promised. These tests are never edited to pass: see docs/testing.md.
find_package(nlohmann_json REQUIRED)

# released_client(NAME SOURCE LIBRARY) builds tests/released_NAME, which links to that one library.
function(released_client name source library)
    if(NOT TARGET ${library})
        message(FATAL_ERROR "The release offered the target ${library}. Keep that name, as an alias if need be.")
    endif()
    tetrachord_executable(released_${name} tests SOURCES ${source} PRIVATE ${library})
    # An old spelling may be deprecated, so long as it works.
    target_compile_options(released_${name} PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O0 -Wno-deprecated-declarations>)
    set_target_properties(released_${name} PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF UNITY_BUILD OFF)
    set(clients ${clients} released_${name} PARENT_SCOPE)
endfunction()

released_client(host c/host.c Tetrachord::tetrachord)
released_client(host_rebuilt c/host.c Tetrachord::tetrachord)
target_compile_definitions(released_host_rebuilt PRIVATE TODAYS_HEADER)
target_link_libraries(released_host PRIVATE m)
target_link_libraries(released_host_rebuilt PRIVATE m)

released_client(events clients/events.cpp tetrachord_physics)
released_client(asset clients/asset.cpp tetrachord_scene)
released_client(rigid clients/rigid.cpp tetrachord_physics)
released_client(soft clients/soft.cpp tetrachord_soft)
released_client(water clients/water.cpp tetrachord_water)
released_client(sound clients/sound.cpp tetrachord_sound)
released_client(scene clients/scene.cpp tetrachord_script)

tetrachord_test(compatibility
    SOURCES assets_test.cpp clients_test.cpp cooks_test.cpp released.cpp scenes_test.cpp viewer_test.cpp
    PRIVATE nlohmann_json::nlohmann_json
    NEEDS ${clients} springgen tetconvert tetplay tetview)
