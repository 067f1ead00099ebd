tetrachord_library(scene
    SOURCES event_router.cpp graph.cpp lifecycle.cpp scene.cpp view.cpp
            components/ground.cpp components/rigid_part.cpp components/soft_part.cpp components/soft_system.cpp
            components/soft_workshop.cpp components/source.cpp components/water_loading.cpp components/water_parts.cpp
            components/water_soft.cpp components/water_sound.cpp components/water_system.cpp
            components/water_vessels.cpp
    PUBLIC tetrachord_mesh_cache tetrachord_physics tetrachord_soft tetrachord_sound tetrachord_water)
