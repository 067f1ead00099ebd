// Preloaded into a program, this makes the machine seem to have 64 hardware threads.
#include <dlfcn.h>
#include <sched.h>
#include <unistd.h>

namespace {
constexpr int cores = 64;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's names are reserved
extern "C" [[gnu::visibility("default")]] long sysconf(int name) noexcept {
    if (name == _SC_NPROCESSORS_CONF || name == _SC_NPROCESSORS_ONLN) return cores;
    return reinterpret_cast<long (*)(int)>(dlsym(RTLD_NEXT, "sysconf"))(name);
}

extern "C" [[gnu::visibility("default")]] int sched_getaffinity(pid_t /*process*/, size_t size,
                                                                cpu_set_t* set) noexcept {
    CPU_ZERO_S(size, set);
    for (int core = 0; core < cores; ++core) CPU_SET_S(core, size, set);
    return 0;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
