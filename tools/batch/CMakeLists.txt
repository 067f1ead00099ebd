find_package(nlohmann_json REQUIRED)

tetrachord_library(batch
    SOURCES batch.cpp figures.cpp jobs.cpp reporter.cpp
    PUBLIC tetrachord_os
    PRIVATE tetrachord_parallel nlohmann_json::nlohmann_json Threads::Threads)
