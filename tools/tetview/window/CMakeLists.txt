tetrachord_library(viewer
    SOURCES annotations.cpp audition.cpp choices.cpp controls_panel.cpp cutaway.cpp drop.cpp facts_panel.cpp
            mode_shapes.cpp modes_panel.cpp orbit.cpp picture.cpp scope.cpp speaker.cpp subject.cpp
            viewer.cpp workbench.cpp
    PUBLIC tetrachord_device tetrachord_inspect tetrachord_materials tetrachord_render tetrachord_script)
