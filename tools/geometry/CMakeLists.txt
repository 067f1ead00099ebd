tetrachord_library(geometry
    SOURCES facets.cpp polygon.cpp tet_editor.cpp topology.cpp triangle_tree.cpp
    PUBLIC tetrachord_formats)
