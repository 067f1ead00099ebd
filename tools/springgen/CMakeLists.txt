tetrachord_add_folders(.)

# CHOLMOD's library is under the GPL, and goes with OpenBLAS. Eigen is slower, and needs neither.
set(default_solver cholmod)
if(WIN32)
    set(default_solver eigen)
endif()
set(TETRACHORD_SOLVER ${default_solver} CACHE STRING "springgen's sparse solver: cholmod or eigen")
set_property(CACHE TETRACHORD_SOLVER PROPERTY STRINGS cholmod eigen)

find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(hwy REQUIRED)
tetrachord_library(blocks
    SOURCES solver/block.cpp
    SIMD solver/kernels.cpp
    PUBLIC tetrachord_formats tetrachord_parallel
    PRIVATE hwy::hwy)

set(factorisation solver/cholesky.cpp solver/elimination.cpp)
tetrachord_library(algebra_eigen
    SOURCES solver/algebra_eigen.cpp ${factorisation}
    PUBLIC tetrachord_blocks
    PRIVATE Eigen3::Eigen)
set_target_properties(tetrachord_algebra_eigen PROPERTIES EXCLUDE_FROM_ALL ON)

if(TETRACHORD_SOLVER STREQUAL "cholmod")
    find_path(CHOLMOD_INCLUDE_DIR cholmod.h PATH_SUFFIXES suitesparse REQUIRED)
    find_library(CHOLMOD_LIBRARY cholmod REQUIRED)
    find_library(OPENBLAS_LIBRARY openblas REQUIRED)
    tetrachord_library(algebra_cholmod
        SOURCES solver/algebra_cholmod.cpp ${factorisation}
        PUBLIC tetrachord_blocks
        PRIVATE ${CHOLMOD_LIBRARY} ${OPENBLAS_LIBRARY})
    target_include_directories(tetrachord_algebra_cholmod SYSTEM PRIVATE ${CHOLMOD_INCLUDE_DIR})
elseif(NOT TETRACHORD_SOLVER STREQUAL "eigen")
    message(FATAL_ERROR "TETRACHORD_SOLVER is '${TETRACHORD_SOLVER}'. Choose cholmod or eigen.")
endif()

tetrachord_library(springgen
    SOURCES description.cpp elasticity.cpp medium.cpp regions.cpp rescale.cpp springgen.cpp stencil.cpp stored_modes.cpp
            air/air.cpp air/column.cpp air/grid.cpp air/helmholtz.cpp air/survey.cpp air/volumes.cpp air/wave_field.cpp
            fem/adaptive.cpp fem/adaptive_mesh.cpp fem/basis.cpp fem/convergence.cpp fem/creases.cpp fem/cut.cpp
            fem/elements.cpp fem/error_estimate.cpp fem/improve.cpp fem/orders.cpp fem/refine.cpp
            models/fem.cpp models/model.cpp models/particles.cpp models/shell.cpp models/springs.cpp
            solver/lanczos.cpp solver/spectrum.cpp solver/system.cpp
            springs/compliance_fit.cpp springs/linkage.cpp springs/load_cases.cpp springs/network.cpp springs/node_order.cpp
    SIMD fem/strain.cpp
    PUBLIC tetrachord_formats tetrachord_geometry tetrachord_match
    PRIVATE tetrachord_os tetrachord_parallel tetrachord_acoustics tetrachord_tail tetrachord_collision_cook tetrachord_algebra_${TETRACHORD_SOLVER}
            hwy::hwy)

tetrachord_program(springgen
    SOURCES main.cpp
    PRIVATE tetrachord_springgen tetrachord_batch tetrachord_compact tetrachord_materials tetrachord_program)
