find_package(hwy REQUIRED)

tetrachord_library(sound
    SOURCES body_voice.cpp bubble_voice.cpp budget.cpp carrier_plan.cpp click.cpp contact_damping.cpp engine.cpp
            hertz.cpp impact_filter.cpp limiter.cpp mixer.cpp
            model.cpp oscillator_voice.cpp player_voice.cpp profile.cpp resonator_bank.cpp resonator_reference.cpp
            rubs.cpp screening.cpp sinc.cpp strike.cpp surface_grid.cpp voice.cpp
            multipoles.cpp soft_eigen.cpp soft_model.cpp soft_modes.cpp soft_radiation.cpp soft_reference.cpp
            soft_stiffness.cpp soft_voice.cpp modal_oscillator.cpp spring_oscillator.cpp
    SIMD mix_kernels.cpp resonator_kernels.cpp soft_kernels.cpp
    PUBLIC tetrachord_base tetrachord_wav
    PRIVATE hwy::hwy)

add_subdirectory(c)
