find_package(Eigen3 REQUIRED)

tetrachord_test(soft_sound
    SOURCES air_test.cpp passivity_test.cpp voice_test.cpp
    PRIVATE tetrachord_soft tetrachord_sound Eigen3::Eigen)
