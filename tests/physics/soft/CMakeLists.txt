tetrachord_test(soft
    SOURCES coupling_test.cpp motion_test.cpp sheet_test.cpp solver_test.cpp
    PRIVATE tetrachord_soft)
