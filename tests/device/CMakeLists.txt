tetrachord_test(device
    SOURCES loop_stream_test.cpp sfml_test.cpp
    PRIVATE tetrachord_device tetrachord_sound
    NEEDS play_tone tetplay)

# Plays through the system's own back end; tests/windows builds it for DirectSound.
tetrachord_executable(play_tone tests SOURCES play_tone.cpp PRIVATE tetrachord_device)
