find_package(hwy REQUIRED)

tetrachord_library(soft
    SOURCES band_matrix.cpp body.cpp contacts.cpp edge_pairs.cpp elastic.cpp impacts.cpp islands.cpp kernels_reference.cpp
            model.cpp nearest.cpp newton.cpp preconditioner.cpp queries.cpp rigid_coupling.cpp sheet.cpp solver.cpp
            stepper.cpp untangle.cpp world.cpp
            model/collision_shell.cpp model/explicit_model.cpp model/mid_surface.cpp model/packing.cpp
            model/sheet_model.cpp model/subdivide.cpp model/voxel_lattice.cpp
    SIMD kernels.cpp
    PUBLIC tetrachord_physics
    PRIVATE hwy::hwy)
