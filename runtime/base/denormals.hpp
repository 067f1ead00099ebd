#pragma once

#include <cstdint>

#if defined(__SSE__) || defined(_M_X64)
#include <xmmintrin.h>
#elif defined(_MSC_VER) && defined(_M_ARM64)
#include <cfloat>
#endif

namespace tetrachord {

/// While this lives, the thread treats denormal numbers as zero. Every decay passes through them, and some
/// processors take a hundred times as long over each. WebAssembly has no such mode.
class FlushDenormals {
public:
    FlushDenormals() noexcept : saved_(read()) { write(saved_ | flush_bits); }
    FlushDenormals(const FlushDenormals&) = delete;
    FlushDenormals& operator=(const FlushDenormals&) = delete;
    ~FlushDenormals() { write(saved_); }

private:
#if defined(__SSE__) || defined(_M_X64)
    static constexpr std::uint64_t flush_bits = 0x8040;  // MXCSR: flush to zero, denormals are zero
    static std::uint64_t read() noexcept { return _mm_getcsr(); }
    static void write(std::uint64_t mode) noexcept { _mm_setcsr(static_cast<unsigned>(mode)); }
#elif defined(_MSC_VER) && defined(_M_ARM64)
    static constexpr std::uint64_t flush_bits = _DN_FLUSH;
    static std::uint64_t read() noexcept {
        unsigned mode = 0;
        _controlfp_s(&mode, 0, 0);
        return mode;
    }
    static void write(std::uint64_t mode) noexcept {
        unsigned now = 0;
        _controlfp_s(&now, static_cast<unsigned>(mode), _MCW_DN);
    }
#elif defined(__aarch64__)
    static constexpr std::uint64_t flush_bits = 1 << 24;  // FPCR.FZ
    static std::uint64_t read() noexcept {
        std::uint64_t mode = 0;
        asm volatile("mrs %0, fpcr" : "=r"(mode));
        return mode;
    }
    static void write(std::uint64_t mode) noexcept { asm volatile("msr fpcr, %0" : : "r"(mode)); }
#else
    static constexpr std::uint64_t flush_bits = 0;
    static std::uint64_t read() noexcept { return 0; }
    static void write(std::uint64_t /*mode*/) noexcept {}
#endif

    std::uint64_t saved_;
};

}  // namespace tetrachord
