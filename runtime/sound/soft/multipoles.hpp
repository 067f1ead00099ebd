// Radiation from a surface's velocity, one multipole order at a time.
//
// O'Brien, Cook and Essl ("Synthesizing Sounds from Physically Based Motion", 2001) sum each face's normal
// velocity times its area, weighted by how it faces the listener. That holds for a body many wavelengths
// across; a smaller one pushes the air from one of its sides to another, and is far quieter. So we weight
// each face by the Legendre polynomials of its angle to the listener, and pass each of those sums through the
// exact filter for a sphere of the body's size (Morse and Ingard, "Theoretical Acoustics", 1968,
// section 7.2).
#pragma once

#include <array>

#include "formats/math.hpp"

namespace tetrachord::sound {

inline constexpr int multipole_orders = 5;
inline constexpr std::size_t multipole_count = square(multipole_orders);

/// Order n has the places from n^2 up to (n + 1)^2.
using Multipoles = std::array<float, multipole_count>;

/// The real spherical harmonics of a point's direction, orthonormal, each times the point's distance to the
/// power of its order.
[[nodiscard]] Multipoles solid_harmonics(Vec3 point) noexcept;

/// The power that a sphere's harmonic radiates, over rho c S <v_n^2>.
[[nodiscard]] double multipole_efficiency(int order, double ka) noexcept;

class MultipoleFilter {
public:
    /// Takes the next of the surface's velocities, and gives pressure times distance over rho c radius,
    /// towards the direction that has the `harmonics`. `step` is in times that sound takes to travel the
    /// radius.
    [[nodiscard]] float process(const Multipoles& velocities, const Multipoles& harmonics,
                                double step) noexcept;

    void scale(double factor) noexcept {
        for (auto& integrals : states_) {
            for (double& state : integrals) state *= factor;
        }
    }
    void reset() noexcept { states_ = {}; }

private:
    template <int Order>
    double process_order(const Multipoles& velocities, const Multipoles& harmonics, double step) noexcept;

    std::array<std::array<double, multipole_count>, multipole_orders> states_{};
};

}  // namespace tetrachord::sound
