find_package(hwy REQUIRED)

tetrachord_library(soft
    SOURCES body.cpp model/collision_shell.cpp contacts.cpp elastic.cpp model/explicit_model.cpp impacts.cpp islands.cpp
            kernels_reference.cpp model.cpp newton.cpp model/packing.cpp queries.cpp rigid_coupling.cpp solver.cpp
            stepper.cpp model/subdivide.cpp untangle.cpp model/voxel_lattice.cpp world.cpp
    SIMD kernels.cpp
    PUBLIC tetrachord_physics
    PRIVATE hwy::hwy)
