# Reading and indexing the collision data, which its cook and the physics both do.
tetrachord_library(field
    SOURCES distance.cpp probe_tree.cpp
    PUBLIC tetrachord_formats)
