find_package(hwy REQUIRED)

tetrachord_library(sound
    SOURCES engine.cpp
            dsp/sinc.cpp
            mix/budget.cpp mix/limiter.cpp mix/mixer.cpp mix/validation.cpp mix/voice.cpp
            modal/click.cpp modal/contact_damping.cpp modal/friction_exciter.cpp modal/hertz.cpp
            modal/impact_filter.cpp modal/modal_voice.cpp modal/model.cpp modal/profile.cpp modal/strike.cpp
            modal/surface_grid.cpp
            resonator/bank.cpp resonator/carrier_plan.cpp resonator/reference.cpp
            soft/eigen.cpp soft/modal_oscillator.cpp soft/model.cpp soft/modes.cpp soft/multipoles.cpp
            soft/radiation.cpp soft/reference.cpp soft/soft_voice.cpp soft/spring_oscillator.cpp soft/stiffness.cpp
            sources/bubble_voice.cpp sources/oscillator_voice.cpp sources/player_voice.cpp
    SIMD mix/kernels.cpp resonator/kernels.cpp soft/kernels.cpp
    PUBLIC tetrachord_base tetrachord_wav
    PRIVATE hwy::hwy)

add_subdirectory(c)
