find_package(Eigen3 3.4 REQUIRED NO_MODULE)

tetrachord_library(match
    SOURCES damping_fit.cpp edits.cpp match.cpp pairing.cpp partials.cpp poisson.cpp recording.cpp
    PUBLIC tetrachord_os tetrachord_wav
    PRIVATE Eigen3::Eigen)
