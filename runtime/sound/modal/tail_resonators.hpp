// The resonators that stand for a body's unsolved modes, laid out for Model's queries.
#pragma once

#include <span>

#include "formats/asset.hpp"
#include "runtime/sound/modal/surface_grid.hpp"

namespace tetrachord::sound {

/// The asset must outlive it. The queries are Model's, with one value for each resonator of the tail.
class TailResonators {
public:
    explicit TailResonators(const Asset& asset);

    void excitation(const SurfacePoint& at, Vec3 point_local, Vec3 force_local,
                    std::span<float> out) const noexcept;
    void radiation(const Acoustics::Blend& direction, std::span<float> out) const noexcept;

private:
    const Tail& tail_;
    std::array<std::vector<float>, 3> turns_;  // of the shape in a metre, along each axis
    std::vector<float> phases_;                // turns
    std::vector<float> weights_;               // the root of the share, over the wave's root mean square
    std::vector<float> gains_;                 // the pattern's, for one step of its table
    std::vector<std::uint8_t> slots_;          // group band_count + band
};

}  // namespace tetrachord::sound
