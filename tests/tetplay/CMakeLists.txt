tetrachord_test(tetplay
    SOURCES strike_test.cpp
    PRIVATE tetrachord_sound
    NEEDS tetconvert tetplay)
