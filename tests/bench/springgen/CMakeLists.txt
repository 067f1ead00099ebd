tetrachord_bench(springgen
    SOURCES springgen_bench.cpp
    PRIVATE tetrachord_springgen
    NEEDS tetconvert tetview)

find_path(SPECTRA_INCLUDE_DIR Spectra/SymGEigsShiftSolver.h)
find_package(OpenMP QUIET COMPONENTS CXX)
if(SPECTRA_INCLUDE_DIR AND OpenMP_FOUND AND TETRACHORD_SOLVER STREQUAL "cholmod")
    # Spectra is all headers, so it is compiled for this processor, as its users would. It is a shared library so
    # that none of its Eigen code, which then aligns differently, is merged with ours.
    find_package(Eigen3 3.4 REQUIRED NO_MODULE)
    find_package(glm REQUIRED)
    add_library(spectra_peer SHARED EXCLUDE_FROM_ALL spectra_peer.cpp)
    target_include_directories(spectra_peer PRIVATE ${PROJECT_SOURCE_DIR})
    target_include_directories(spectra_peer SYSTEM PRIVATE ${SPECTRA_INCLUDE_DIR} ${CHOLMOD_INCLUDE_DIR})
    target_compile_options(spectra_peer PRIVATE -march=native)
    target_link_libraries(spectra_peer PRIVATE Eigen3::Eigen glm::glm ${CHOLMOD_LIBRARY} ${OpenMP_CXX_LIBRARIES})
    target_compile_definitions(bench_springgen PRIVATE TETRACHORD_SPECTRA)
    target_link_libraries(bench_springgen PRIVATE spectra_peer)
endif()
