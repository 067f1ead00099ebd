find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(hwy REQUIRED)

tetrachord_library(acoustics
    SOURCES acoustics.cpp air_coupling.cpp asymptotic.cpp boundary_elements.cpp compression.cpp panel.cpp radiation.cpp
            radiator.cpp remesh.cpp surface.cpp
    SIMD panel_pairs.cpp
    PUBLIC tetrachord_geometry
    PRIVATE tetrachord_parallel Eigen3::Eigen hwy::hwy)

# OpenBLAS picks its vector instructions at run time. Without it, Eigen's own products serve.
find_library(OPENBLAS_LIBRARY openblas)
if(OPENBLAS_LIBRARY)
    target_compile_definitions(tetrachord_acoustics PRIVATE EIGEN_USE_BLAS TETRACHORD_OPENBLAS)
    target_link_libraries(tetrachord_acoustics PRIVATE ${OPENBLAS_LIBRARY})
endif()
