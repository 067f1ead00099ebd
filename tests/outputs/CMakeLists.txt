tetrachord_test(outputs
    SOURCES inputs_test.cpp site.cpp writing_test.cpp
    PRIVATE tetrachord_wav
    NEEDS springgen tetconvert tetplay tetview)
target_compile_definitions(test_outputs PRIVATE TETRACHORD_ASSIMP=$<BOOL:${TETRACHORD_ASSIMP}>)
