tetrachord_library(compact
    SOURCES compact.cpp hearing.cpp shape_basis.cpp surface_coder.cpp table_coder.cpp
    PUBLIC tetrachord_os
    PRIVATE tetrachord_acoustics tetrachord_parallel)
