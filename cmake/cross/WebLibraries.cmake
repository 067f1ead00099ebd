# The WebAssembly build's libraries.

include(${CMAKE_CURRENT_LIST_DIR}/Libraries.cmake)

host_headers(cereal glm hwy xxhash.h)
header_targets(cereal::cereal glm::glm hwy::hwy)
answer_packages(cereal glm hwy)

# There are no shared libraries here. That target is never built, and need only be declared without a warning.
set_property(GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS TRUE)
set(CMAKE_CXX_COMPILE_OPTIONS_PIC "")
set(CMAKE_CXX_COMPILE_OPTIONS_PIE "")
