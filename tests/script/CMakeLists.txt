tetrachord_test(script
    SOURCES faults_test.cpp live_test.cpp repeat_test.cpp bindings_test.cpp space_test.cpp
    PRIVATE tetrachord_script
    NEEDS tetconvert)
