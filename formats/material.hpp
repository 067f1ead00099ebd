#pragma once

#include <optional>
#include <string>

#include "formats/checks.hpp"
#include "formats/math.hpp"

namespace tetrachord {

/// What a body is made of.
struct Material {
    std::string name;
    double density = 0;  // kg/m^3
    double young = 0;    // Pa; along the grain, if there is one
    double poisson = 0;

    // With a grain, the moduli across it as shares of `young`. Zero for a material that can have none.
    double cross_young_ratio = 0;
    double shear_ratio = 0;

    // Three kinds of damping, which add.
    double loss = 0;   // loss factor, the same at every frequency
    double alpha = 0;  // 1/s, Rayleigh's mass term
    double beta = 0;   // s, Rayleigh's stiffness term

    double friction = 0.5;
    double restitution = 0.5;
    double rolling_resistance = 0.002;  // the resisting force as a share of the load
    double roughness = 1e-6;            // m, rms height of the surface
    double roughness_slope = 2;         // the height's power spectrum falls as wavenumber^-slope

    Vec3 colour{0.7F};   // sRGB
    float shine = 0.3F;  // 0 matt, 1 polished
    float metallic = 0;

    // The share of an impact's strain energy that it does not give back. Without one, `restitution` is stated
    // and decides every bounce. It is not among the `fields`, and has a chunk of its own.
    std::optional<double> contact_loss;

    [[nodiscard]] bool can_have_grain() const { return cross_young_ratio > 0 && shear_ratio > 0; }

    /// The rate at which the material alone damps a mode's amplitude, in 1/s.
    [[nodiscard]] double decay_rate(double hz) const {
        const double omega = 2 * pi * hz;
        return (alpha + loss * omega + beta * omega * omega) / 2;
    }

    /// This side's share of 1/E* in Hertz's theory of contact, in 1/Pa.
    [[nodiscard]] double contact_compliance() const { return (1 - poisson * poisson) / young; }

    bool operator==(const Material&) const = default;
    [[nodiscard]] Fault fault() const;

    static void fields(auto& self, auto& visit) {
        visit(self.name, self.density, self.young, self.poisson, self.cross_young_ratio, self.shear_ratio,
              self.loss, self.alpha, self.beta, self.friction, self.restitution, self.rolling_resistance,
              self.roughness, self.roughness_slope, self.colour, self.shine, self.metallic);
    }
};

}  // namespace tetrachord
