find_package(nlohmann_json REQUIRED)

tetrachord_test(tetview
    SOURCES author_test.cpp tetview_test.cpp
    PRIVATE tetrachord_viewer nlohmann_json::nlohmann_json
    NEEDS springgen tetconvert tetview)
