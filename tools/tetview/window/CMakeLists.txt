tetrachord_library(viewer
    SOURCES annotations.cpp audition.cpp choices.cpp controls_panel.cpp cutaway.cpp drop.cpp facts_panel.cpp
            make_panel.cpp match_panel.cpp mode_shapes.cpp modes_panel.cpp orbit.cpp picture.cpp scope.cpp
            shelf_panel.cpp speaker.cpp viewer.cpp workbench.cpp
    PUBLIC tetrachord_author tetrachord_device tetrachord_render tetrachord_script)
