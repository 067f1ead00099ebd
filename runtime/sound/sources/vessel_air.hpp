// The air above the water in a vessel: the stream's noise, and the resonances through which that and the
// bubbles are heard. Audio thread.
#pragma once

#include "runtime/base/air_column.hpp"
#include "runtime/base/random.hpp"
#include "runtime/sound/dsp/block.hpp"

namespace tetrachord::sound {

class VesselAir {
public:
    explicit VesselAir(std::uint64_t seed) noexcept : random_(seed) {}

    void set(const AirColumn& column) noexcept;

    [[nodiscard]] bool sounding() const noexcept { return sounding_; }
    [[nodiscard]] Vec3 position() const noexcept { return column_.position; }

    /// Adds the stream to `out`, at `gains` times its pressure at 1 m, and then passes all of it through the
    /// vessel. It does nothing until it has been set.
    void render(float sample_rate, float pitch, Vec2 gains, StereoBlock& out) noexcept;
    void reset() noexcept;

private:
    /// A state-variable filter under the trapezoidal rule, which stays smooth as it is retuned.
    struct Filter {
        AirColumn::Resonance tuning;
        Vec2 band{0};  // for each ear
        Vec2 low{0};

        void add_resonance(float sample_rate, float pitch, const StereoBlock& in, StereoBlock& out) noexcept;
    };

    void add_stream(float sample_rate, Vec2 gains, StereoBlock& out) noexcept;

    AirColumn column_;
    std::array<Filter, 3> filters_;
    bool is_set_ = false;
    bool sounding_ = false;

    Random random_;
    float stream_age_ = 0;  // s since it was reported
    Vec2 densities_{0};     // of its noise in each ear, at the end of the last block
    float rumble_ = 0;      // the states of the filters that shape it
    float hiss_ = 0;
};

}  // namespace tetrachord::sound
