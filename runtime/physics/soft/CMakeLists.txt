find_package(hwy REQUIRED)

tetrachord_library(soft
    SOURCES body.cpp collision_shell.cpp contacts.cpp elastic.cpp explicit_model.cpp impacts.cpp islands.cpp
            kernels_reference.cpp model.cpp newton.cpp packing.cpp queries.cpp rigid_coupling.cpp solver.cpp
            stepper.cpp subdivide.cpp untangle.cpp voxel_lattice.cpp world.cpp
    SIMD kernels.cpp
    PUBLIC tetrachord_physics
    PRIVATE hwy::hwy)
