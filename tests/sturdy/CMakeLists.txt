find_package(nlohmann_json REQUIRED)

tetrachord_library(soak
    SOURCES rest.cpp soak.cpp
    PUBLIC tetrachord_bench_support
    PRIVATE tetrachord_script)
tetrachord_executable(soak tests SOURCES soak_main.cpp PRIVATE tetrachord_program tetrachord_soak)
tetrachord_executable(rest tests SOURCES rest_main.cpp PRIVATE tetrachord_program tetrachord_soak)
set_target_properties(rest soak PROPERTIES EXCLUDE_FROM_ALL ON)

tetrachord_test(sturdy
    SOURCES absurd_host_test.cpp absurd_scene_test.cpp names_test.cpp races_test.cpp rest_test.cpp soak_test.cpp
    PRIVATE tetrachord tetrachord_script tetrachord_soak nlohmann_json::nlohmann_json
    NEEDS springgen tetconvert tetplay tetview)
