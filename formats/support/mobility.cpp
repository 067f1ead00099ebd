#include "formats/support/mobility.hpp"

#include <algorithm>
#include <cmath>

#include "formats/asset.hpp"

namespace tetrachord {
namespace {

/// In m/(N s).
double plate_mobility(const Material& material, double thickness) noexcept {
    const double bending = std::pow(thickness, 3) / (12 * material.contact_compliance());
    return 1 / (8 * std::sqrt(bending * material.density * thickness));
}

/// Adds a shell's modes, whose frequencies are hypot(bending, ring), from the bending frequency `lowest` on.
/// They end where a shear wave fits across the wall: Hertz's half-space stands for all beyond.
void add_continuum(PointMobility& to, const Material& material, double thickness, double lowest,
                   double ring) noexcept {
    constexpr double step = 1.189207115;  // a quarter of an octave
    const double shear_speed = std::sqrt(material.young / (2 * (1 + material.poisson) * material.density));
    const double highest = pi * shear_speed / thickness;
    const double mobility = plate_mobility(material, thickness);
    for (double from = lowest; from < highest; from *= step) {
        const double until = std::min(from * step, highest);
        to.add(std::hypot(std::sqrt(from * until), ring), 2 / pi * mobility * (until - from));
    }
}

}  // namespace

void PointMobility::add(double omega, double inverse_mass) noexcept {
    const auto number =
        std::clamp(std::ilogb(square(omega / (2 * pi))), 0, static_cast<int>(bands.size()) - 1);
    bands[number].inverse_mass += inverse_mass;
    bands[number].compliance += inverse_mass / square(omega);
}

Mobility::Mobility(const Material& material, double thickness) {
    add_continuum(unsolved_, material, thickness, 2 * pi, 0);
}

Mobility::Mobility(const Asset& asset) : solved_(asset.modes.count() > 0 ? &asset : nullptr) {
    constexpr double rigid_modes = 3;  // of a plate, across its plane
    const double thickness = 2 * asset.facts.volume / asset.facts.area;
    const bool too_stiff_for_modes = !asset.modes.empty() && solved_ == nullptr;
    if (too_stiff_for_modes || !std::isnormal(thickness)) return;
    const double modes_per_omega = 2 / pi * plate_mobility(asset.material, thickness) * asset.mass();
    const double flat = std::max((rigid_modes + asset.modes.count()) / modes_per_omega, 1e-3);
    const double solved_hz = solved_ != nullptr ? asset.modes.frequencies_hz.back() : 0;
    const double complete = 2 * pi * std::max(solved_hz, asset.modes.solved.complete_to_hz);
    // A flat plate's last solved mode would lie at `flat`. Whatever raises it above that is curvature.
    const double lowest = complete > 0 ? std::min(flat, complete) : flat;
    add_continuum(unsolved_, asset.material, thickness, lowest,
                  std::sqrt(std::max(square(complete) - square(lowest), 0.0)));
}

PointMobility Mobility::at(std::size_t vertex, Vec3 push_local) const noexcept {
    if (solved_ == nullptr) return unsolved_;
    const Modes& modes = solved_->modes;
    PointMobility point;
    double sum = 0;
    for (std::size_t mode = 0; mode < modes.count(); ++mode) {
        const double inverse_mass = square(dot(modes.shape(mode, vertex), push_local));
        point.add(2 * pi * modes.frequencies_hz[mode], inverse_mass);
        sum += inverse_mass;
    }
    // An edge moves more than a plate's middle, and a thick part or a push along the wall far less. The
    // solved modes show by how much, as far as that stands out of twice their own scatter.
    const auto count = static_cast<double>(modes.count());
    const double scatter = std::exp(2 * std::sqrt(2 / count));
    const double measured = sum * solved_->mass() / count;
    const double share = std::clamp(1.0, measured / scatter, measured * scatter);
    for (std::size_t band = 0; band < point.bands.size(); ++band) {
        point.bands[band].inverse_mass += share * unsolved_.bands[band].inverse_mass;
        point.bands[band].compliance += share * unsolved_.bands[band].compliance;
    }
    return point;
}

}  // namespace tetrachord
