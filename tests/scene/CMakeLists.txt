tetrachord_test(scene
    SOURCES graph_test.cpp
    PRIVATE tetrachord_scene
    NEEDS springgen tetconvert)
