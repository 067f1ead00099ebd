find_package(hwy REQUIRED)

tetrachord_test(sound
    SOURCES modal/modal_voice_test.cpp c/api_test.cpp c/library_test.cpp c/mixing_test.cpp
            mix/mixer_test.cpp mix/propagation_test.cpp mix/room_test.cpp
            modal/tail_test.cpp resonator/bank_test.cpp
    PRIVATE tetrachord_sound tetrachord hwy::hwy)

# A program of its own, as it replaces the allocator.
tetrachord_test(threads
    SOURCES threads_test.cpp
    PRIVATE tetrachord_sound tetrachord_static Threads::Threads ${CMAKE_DL_LIBS})

if(NOT TETRACHORD_SOUND_ONLY)
    add_subdirectory(soft)
    target_link_libraries(test_threads PRIVATE tetrachord_softbody_static)
    target_compile_definitions(test_threads PRIVATE TETRACHORD_SOFTBODY)
endif()
