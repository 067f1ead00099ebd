#include "formats/os/pages.hpp"

#ifdef __linux__
#include <sys/mman.h>
#include <unistd.h>
#endif

#include <memory>

namespace tetrachord {

void populate_pages([[maybe_unused]] void* start, [[maybe_unused]] std::size_t bytes) noexcept {
#ifdef MADV_POPULATE_WRITE  // kernels before 5.14 refuse it, which does no harm
    const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    if (std::align(page, 4 * page, start, bytes) != nullptr)
        madvise(start, bytes / page * page, MADV_POPULATE_WRITE);
#endif
}

}  // namespace tetrachord
