find_package(hwy REQUIRED)

# The engine, with every kind of voice but the soft body's.
tetrachord_library(sound_core
    SOURCES engine.cpp
            dsp/reverb.cpp dsp/sinc.cpp
            mix/budget.cpp mix/limiter.cpp mix/mixer.cpp mix/propagation.cpp mix/room_voice.cpp
            mix/spatializer.cpp mix/validation.cpp mix/voice.cpp mix/voice_table.cpp
            modal/click.cpp modal/click_lags.cpp modal/contact_damping.cpp modal/contact_pulse.cpp modal/contacts.cpp
            modal/friction_exciter.cpp modal/impact_filter.cpp modal/modal_voice.cpp modal/model.cpp
            modal/profile.cpp modal/strike.cpp modal/surface_grid.cpp modal/tail_resonators.cpp modal/thud.cpp
            resonator/bank.cpp resonator/reference.cpp resonator/spectrum_plan.cpp
            sources/bubble_voice.cpp sources/oscillator_voice.cpp sources/player_voice.cpp sources/vessel_air.cpp
    SIMD mix/kernels.cpp resonator/kernels.cpp
    PUBLIC tetrachord_base tetrachord_wav
    PRIVATE hwy::hwy)

# The whole of engine.hpp. Only soft voices need Eigen, so a build of the sound alone may do without both.
add_library(tetrachord_sound INTERFACE)
target_link_libraries(tetrachord_sound INTERFACE tetrachord_sound_core)
find_package(Eigen3 3.4 QUIET NO_MODULE)
if(Eigen3_FOUND OR NOT TETRACHORD_SOUND_ONLY)
    add_subdirectory(soft)
    target_link_libraries(tetrachord_sound INTERFACE tetrachord_soft_voice)
endif()

add_subdirectory(c)
