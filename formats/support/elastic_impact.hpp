// One impact, followed through: a Hertz spring in series with each body's mobility. It is Zener's model of a
// ball on a plate ("The Intrinsic Inelasticity of Large Plates", 1941), for any two bodies. The physics takes
// its rebound from it, and the sound its pulse.
#pragma once

#include "formats/support/hertz.hpp"
#include "formats/support/mobility.hpp"

namespace tetrachord {

/// What becomes of an impact between bodies with no loss of their own. Energies are shares of the
/// collision's.
struct ElasticImpact {
    double restitution = 1;
    double seconds = 0;  // from first touch to the last

    // The force is a sharp pulse of Hertz's shape, and the rest of the impulse spread over the whole time.
    double sharp_seconds = 0;
    double sharp_share = 1;

    std::array<double, 2> ringing{};  // left in each body
    std::array<double, 2> flexing{};  // of the strain energy at the greatest force; the rest is Hertz's
};

/// `mass` is the pair's reduced mass at the point, and `speed` that of approach. It takes a bounded time and
/// does not allocate.
[[nodiscard]] ElasticImpact follow_impact(const HertzPair& hertz, const PointMobility& a,
                                          const PointMobility& b, double mass, double speed) noexcept;

}  // namespace tetrachord
