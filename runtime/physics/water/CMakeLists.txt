find_package(hwy REQUIRED)
find_package(Threads REQUIRED)

tetrachord_library(water
    SOURCES added_mass.cpp air.cpp bubble_sizes.cpp sleep.cpp filling.cpp fluid.cpp neighbours.cpp
            nozzle.cpp pair_reference.cpp reactions.cpp rigid_coupling.cpp seepage.cpp shell.cpp solid.cpp
            stress_correction.cpp taps.cpp walls.cpp water.cpp workers.cpp
    SIMD pair_kernels.cpp
    PUBLIC tetrachord_physics tetrachord_field
    PRIVATE hwy::hwy Threads::Threads)
