find_package(Eigen3 REQUIRED)
find_package(nlohmann_json REQUIRED)

tetrachord_test(soft
    SOURCES motion_test.cpp passivity_test.cpp scene_test.cpp voice_test.cpp
    PRIVATE tetrachord_soft tetrachord_sound Eigen3::Eigen nlohmann_json::nlohmann_json
    NEEDS tetconvert tetplay soft_ball)
