tetrachord_test(formats
    SOURCES asset_test.cpp materials_test.cpp support_test.cpp wav_test.cpp
    PRIVATE tetrachord_materials tetrachord_wav)
