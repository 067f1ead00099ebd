tetrachord_library(window
    SOURCES film.cpp flight.cpp menu.cpp overlay.cpp live_view.cpp video.cpp window.cpp
    PUBLIC tetrachord_player
    PRIVATE tetrachord_render)
