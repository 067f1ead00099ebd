find_package(nlohmann_json REQUIRED)

tetrachord_test(end_to_end
    SOURCES contact_test.cpp demos_test.cpp recording.cpp tetplay_test.cpp
    PRIVATE tetrachord_sound nlohmann_json::nlohmann_json
    NEEDS tetconvert tetplay)

tetrachord_test(soft_scenes
    SOURCES soft_scene_test.cpp
    PRIVATE tetrachord_sound nlohmann_json::nlohmann_json
    NEEDS tetconvert tetplay soft_ball)

tetrachord_test(makeup
    SOURCES makeup_test.cpp
    PRIVATE nlohmann_json::nlohmann_json
    NEEDS springgen tetconvert tetplay tetview)
