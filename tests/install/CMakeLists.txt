tetrachord_test(install
    SOURCES install_test.cpp package_test.cpp
    PRIVATE tetrachord_sound
    NEEDS product small_demos knock bullet_host)
