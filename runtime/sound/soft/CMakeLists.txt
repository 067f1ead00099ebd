find_package(Eigen3 3.4 REQUIRED NO_MODULE)

tetrachord_library(soft_voice
    SOURCES engine_calls.cpp modal_oscillator.cpp multipoles.cpp reference.cpp soft_voice.cpp spring_oscillator.cpp
            cavity.cpp displaced_air.cpp model.cpp radiation.cpp stiffness.cpp modes.cpp
    SIMD kernels.cpp
    PUBLIC tetrachord_sound_core
    PRIVATE Eigen3::Eigen hwy::hwy)
