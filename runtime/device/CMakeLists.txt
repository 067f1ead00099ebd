if(WIN32)
    set(backend direct_sound_windows.cpp)
    set(libraries dsound winmm)
else()
    find_package(SFML 2.5 REQUIRED COMPONENTS audio)
    find_package(OpenAL REQUIRED)
    set(backend sfml.cpp)
    set(libraries sfml-audio OpenAL::OpenAL ${CMAKE_DL_LIBS})
endif()

tetrachord_library(device
    SOURCES device.cpp loop_stream.cpp silence.cpp ${backend}
    PUBLIC tetrachord_base
    PRIVATE ${libraries} Threads::Threads)
