// A bank of damped oscillators. Each is a phasor whose real part is its mode's velocity; rotation keeps low
// modes in tune in single precision, where a two-pole filter drifts by whole cents.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "runtime/sound/dsp/block.hpp"

namespace tetrachord::sound {

/// A bank's arrays, each with one value for each mode, padded with silent modes to a whole number of passes.
struct ModeArrays {
    std::size_t size = 0;
    std::size_t count = 0;  // with the padding

    // The state, at the last frame of the last block.
    float* re;
    float* im;
    float* weight;  // the gain now; 0 while the mode rests, when it is advanced but not rendered

    // What the owner may change between blocks. `weight` glides to `gain * wanted`, so nothing clicks.
    float* decay;   // nepers a frame, at most max_decay
    float* gain;    // not negative
    float* wanted;  // 0 to rest, and about 1 to play

    // From the tuning: the turn over half a frame, one vector of frames and half a block.
    float* half_cos;
    float* half_sin;
    float* stride_cos;
    float* stride_sin;
    float* middle_cos;
    float* middle_sin;
    float* turns;       // for each mode, a vector of cosines and then one of sines, of 1, 2, ... frames' turn
    float* bin_offset;  // these two are its SpectrumPlace
    std::uint16_t* bin_place;
};

inline constexpr float max_decay = 0.04F;
inline constexpr double highest_omega = 2.9;  // radians a frame: 20.3 kHz at 44.1 kHz

// A weight moves by at most glide_rate nepers a block. It starts from, and is cut at, this share of the gain.
inline constexpr float glide_rate = 1.5F;
inline constexpr float glide_floor = 1.0F / 64;

/// exp(-nepers), as a power of a rational form that the compiler can vectorise. It is within 0.3% for a fall
/// of 60 dB.
[[nodiscard]] inline float left_after(float nepers) noexcept {
    const float x = nepers / 32;
    float left = 1 / (1 + x * (1 + x * (0.5F + x * (1.0F / 6))));
    for (int i = 0; i < 5; ++i) left *= left;
    return left;
}

/// A force on the modes during one block.
struct Drive {
    const Block& impulses;  // N s in each frame
    std::span<const float>
        inputs;  // each mode's velocity for a unit impulse; ResonatorBank::padded_size of them
};

/// One implementation of the bank. Each function adds to `out`.
struct Kernels {
    std::size_t lanes;  // frames or modes in one vector
    std::size_t pass;   // the mode count must be a multiple of this

    /// Advances the modes by a block, and returns how many were rendered. It may fetch `upcoming` into the
    /// cache while it works.
    std::size_t (*ring)(const ModeArrays& modes, Block& out, std::span<const std::byte> upcoming) noexcept;
    /// The same, under a force.
    void (*drive)(const ModeArrays& modes, const Drive& drive, Block& out) noexcept;
    /// Adds the response to one more force, zero before frame `first`, to the block that was just advanced
    /// over.
    void (*add_drive)(const ModeArrays& modes, const Drive& drive, int first, Block& out) noexcept;
};

/// The plain loops that define what the vector kernels must do.
[[nodiscard]] Kernels reference_kernels();

/// The best that this processor can run.
[[nodiscard]] Kernels vector_kernels();

class ResonatorBank {
public:
    explicit ResonatorBank(std::size_t size, const Kernels& kernels = vector_kernels());
    ResonatorBank(const ResonatorBank&) = delete;
    ResonatorBank(ResonatorBank&&) = default;

    // The rest is for the audio thread.

    [[nodiscard]] std::size_t size() const noexcept { return modes_.size; }
    [[nodiscard]] std::size_t padded_size() const noexcept { return modes_.count; }
    [[nodiscard]] const ModeArrays& modes() noexcept { return modes_; }

    /// `omega` is in radians a frame, above 0 and up to highest_omega. The mode rings on from the same phase.
    void tune(std::size_t mode, double omega) noexcept;

    /// Brings every mode to its full gain at once, as suits the moment of an impact.
    void wake() noexcept;
    void silence() noexcept;

    /// Lets resting modes decay by this many blocks at once. Their phase, which no one hears, is not
    /// advanced.
    void skip(std::int64_t blocks) noexcept;

    /// What `ring` reads of many modes.
    [[nodiscard]] std::span<const std::byte> working_set() const noexcept {
        return {reinterpret_cast<const std::byte*>(modes_.bin_place),
                reinterpret_cast<const std::byte*>(modes_.half_cos)};
    }

    std::size_t ring(Block& out, std::span<const std::byte> upcoming = {}) noexcept {
        return kernels_.ring(modes_, out, upcoming);
    }
    void drive(const Drive& drive, Block& out) noexcept { kernels_.drive(modes_, drive, out); }
    void add_drive(const Drive& drive, int first, Block& out) noexcept {
        kernels_.add_drive(modes_, drive, first, out);
    }

private:
    ModeArrays modes_{};
    Kernels kernels_;
    std::vector<std::byte> storage_;
};

}  // namespace tetrachord::sound
