tetrachord_library(compact
    SOURCES coarse_surface.cpp compact.cpp hearing.cpp table_coder.cpp
    PUBLIC tetrachord_os
    PRIVATE tetrachord_acoustics)
