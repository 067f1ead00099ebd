#include "formats/rescaled.hpp"

#include <algorithm>
#include <cmath>

#include "formats/support/efficiency.hpp"
#include "formats/support/tail_extension.hpp"

namespace tetrachord {
namespace {

/// The dampers give the lowest mode its material's damping ratio.
void scale_dampers(Asset& asset, const Similarity& by, const Material& material) {
    Springs& springs = asset.springs;
    const double hz = springs.frequencies_hz.empty() ? 0 : springs.frequencies_hz.front();
    const double before = asset.material.decay_rate(hz);
    const double factor = before > 0 ? by.mass() * material.decay_rate(hz * by.frequency()) / before : 0;
    for (float& damper : springs.dampers) damper *= factor;
}

/// It leaves the materials' share out of the solved modes' decay.
void scale_radiation(Asset& asset, const Similarity& by, const Material& material) {
    Acoustics& acoustics = asset.acoustics;
    const std::vector<double> radiation_ratios = efficiency_factors(asset, by.wave_speed());
    for (std::size_t i = 0; i < acoustics.decay_rates.size(); ++i) {
        const double ratio = radiation_ratios[i];
        const double to_air = std::max(0.0, acoustics.decay_rates[i] - material_decay_rate(asset, i));
        acoustics.efficiencies[i] *= ratio;
        acoustics.decay_rates[i] = to_air * ratio / (by.density * by.length);
    }
    for (TailResonator& resonator : asset.tail.resonators) {
        const double ratio = efficiency_factor(resonator, by.wave_speed());
        const double before = asset.material.decay_rate(resonator.frequency_hz);
        const double own = before > 0 ? (resonator.decay_rate - resonator.radiation_rate) / before
                                      : 1;  // a part's may differ
        resonator.radiation_rate *= ratio / (by.density * by.length);
        resonator.decay_rate =
            own * material.decay_rate(resonator.frequency_hz * by.frequency()) + resonator.radiation_rate;
    }
    // Pressure goes as the root of the power: of efficiency, area and the squared mass-normalised shape.
    for (std::size_t member = 0; member < acoustics.members.size(); ++member) {
        acoustics.pattern_scales[member] *=
            by.length * std::sqrt(radiation_ratios[acoustics.members[member]] / by.mass());
    }
}

void change_parts(Asset& asset, const Similarity& by, const Material& material) {
    for (Parts::Part& part : asset.parts.list) {
        part.material.density *= by.density;
        part.material.young *= by.young;
        for (double Material::*own :
             {&Material::loss, &Material::alpha, &Material::beta, &Material::roughness}) {
            if (material.*own != asset.material.*own) part.material.*own = material.*own;
        }
    }
}

}  // namespace

Asset rescaled(Asset asset, const Material& material, double size) {
    const Similarity by{size / longest_side(asset.facts), material.young / asset.material.young,
                        material.density / asset.material.density};
    const bool full_band = covered_to_hz(asset) >= highest_audible_hz;
    scale_dampers(asset, by, material);
    scale_radiation(asset, by, material);
    if (by.length != 1) scale_geometry(asset, by.length);
    scale_vibration(asset, by);
    change_parts(asset, by, material);
    asset.material = material;
    for (std::size_t mode = 0; mode < asset.acoustics.decay_rates.size(); ++mode)
        asset.acoustics.decay_rates[mode] += static_cast<float>(material_decay_rate(asset, mode));
    if (full_band) extend_tail(asset);
    return asset;
}

}  // namespace tetrachord
