#include "formats/support/hertz.hpp"

#include <cmath>

#include "formats/math.hpp"

namespace tetrachord {

double HertzPair::contact_seconds(double mass, double speed) const noexcept {
    return 2.868 * std::pow(square(mass * compliance) * curvature / speed, 0.2);
}

double HertzPair::patch_radius(double load) const noexcept {
    return std::cbrt(0.75 * load * compliance / curvature);
}

}  // namespace tetrachord
