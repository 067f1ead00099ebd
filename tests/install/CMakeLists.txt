tetrachord_test(install
    SOURCES install_test.cpp package_test.cpp
    PRIVATE tetrachord_sound
    NEEDS product small_demos knock bullet_host)
if(TEST install)
    set_tests_properties(install PROPERTIES COST 1000)  # it compiles for long, so it starts first
endif()
