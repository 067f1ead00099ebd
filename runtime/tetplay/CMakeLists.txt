find_package(nlohmann_json REQUIRED)

tetrachord_library(player
    SOURCES demos.cpp launch.cpp player.cpp spring_trace.cpp statistics.cpp
    PUBLIC tetrachord_script tetrachord_device
    PRIVATE nlohmann_json::nlohmann_json)

add_subdirectory(window)

tetrachord_program(tetplay
    SOURCES flags.cpp main.cpp play.cpp stems.cpp strike.cpp strike_loops.cpp strike_rig.cpp strike_variations.cpp
            wav_file.cpp
    PRIVATE tetrachord_materials tetrachord_player tetrachord_program tetrachord_window)
