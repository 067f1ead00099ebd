find_package(tomlplusplus REQUIRED)
find_package(Threads REQUIRED)

# Authoring, with no picture and no sound: the user's changes, their cooks, and the files that they go to.
tetrachord_library(author
    SOURCES comparison.cpp design.cpp kitchen.cpp settings_text.cpp shelf.cpp subject.cpp
    PUBLIC tetrachord_inspect tetrachord_materials tetrachord_wav Threads::Threads
    PRIVATE tomlplusplus::tomlplusplus)
