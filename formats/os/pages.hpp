#pragma once

#include <cstddef>

namespace tetrachord {

/// Asks the system for a large allocation's pages all at once, which is quicker than one fault for each. Only
/// a hint.
void populate_pages(void* start, std::size_t bytes) noexcept;

}  // namespace tetrachord
