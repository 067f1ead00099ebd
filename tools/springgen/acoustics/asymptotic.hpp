#pragma once

#include <cstdint>

#include "tools/springgen/acoustics/radiator.hpp"

namespace tetrachord::springgen {

/// Radiation from a body that is many wavelengths across. It ignores phase, so its mesh need only resolve
/// the motion, however short the sound's wavelength.
class AsymptoticRadiation {
public:
    /// Both arguments must outlive this.
    AsymptoticRadiation(const Radiator& radiator, const Directions& directions);

    [[nodiscard]] FarField far_field(const Motion& motion) const;

    /// Sends each triangle's share of the squared normal velocities at the vertices into a cone `tilt`
    /// radians about its exit. The result has no set scale.
    [[nodiscard]] FarField spread(const std::vector<double>& squares, double wavenumber, double tilt) const;

private:
    struct Coupling {
        Edge vertices;
        float weight;  // 1/m^2
    };
    struct Wave {
        double wavenumber;  // rad/m, along the surface
        double strength;    // its part of the integral of the squared normal velocity
    };

    void assemble_laplacian();
    void trace_exits();
    [[nodiscard]] std::vector<Wave> spectrum(const Motion& motion) const;

    const Radiator& radiator_;
    const Directions& directions_;
    std::vector<float> diagonal_;  // of the surface's Laplacian, scaled to be symmetric
    std::vector<Coupling> couplings_;
    std::vector<std::pair<Index, Index>> exits_;  // a triangle, and the direction in which its sound leaves
    std::vector<std::uint8_t> degrees_;           // the angle between each two directions
};

/// A rough Acoustics::click_volume, exact for a sphere.
[[nodiscard]] DMat3 estimated_click_volume(const Radiator& radiator);

}  // namespace tetrachord::springgen
