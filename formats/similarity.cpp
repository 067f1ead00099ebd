#include "formats/similarity.hpp"

#include <algorithm>

namespace tetrachord {
namespace {

template <class T>
void scale_all(std::vector<T>& values, double factor) {
    for (T& value : values) {
        if constexpr (std::is_arithmetic_v<T>) {
            value = static_cast<T>(value * factor);
        } else {
            value = T(DVec3(value) * factor);
        }
    }
}

/// The boundary layers are as thick as the root of the period, and so count for less in a larger hollow.
void scale_resonance(AirResonance& resonance, float factor) {
    resonance.frequency_hz /= factor;
    resonance.mouth_rate /= factor;
    resonance.boundary_rate /= factor * std::sqrt(factor);
}

void scale_air(Air& air, float factor) {
    const float root = std::sqrt(factor);
    for (Hollow& hollow : air.hollows) {
        hollow.volume *= factor * factor * factor;
        hollow.corner *= factor;
        hollow.cell *= factor;
        for (ColumnMode& mode : hollow.columns) scale_resonance(mode, factor);
    }
    for (AirMode& mode : air.modes) {
        scale_resonance(mode, factor);
        mode.force *= root;
        mode.torque *= factor * root;
        mode.translation /= factor * root;
        mode.rotation /= factor * factor * root;
        mode.wall_rate /= factor;
    }
    scale_all(air.pressure_scales, 1 / (factor * root));
    scale_all(air.mouth_patterns, 1 / root);
    scale_all(air.patterns, 1 / root);
}

}  // namespace

double longest_side(const Facts& facts) {
    const DVec3 size = facts.upper - facts.lower;
    return std::max({size.x, size.y, size.z});
}

void scale_geometry(Collision& collision, double factor) {
    const auto scale = [f = static_cast<float>(factor)](auto&... lengths) { ((lengths *= f), ...); };
    auto& [skin, grid, tree] = collision;
    for (Vec3& vertex : skin.vertices) scale(vertex);
    for (Skin::Curve& curve : skin.curves) scale(curve.bulges[0], curve.bulges[1], curve.bulges[2]);
    for (Aabb& box : skin.boxes) scale(box.lower, box.upper);
    for (float& distance : grid.distances) scale(distance);
    for (Probe& probe : tree.probes)
        scale(probe.point, probe.along[0], probe.along[1], probe.bend[0], probe.bend[1]);
    for (Vec4& ball : tree.balls) scale(ball);
    scale(grid.origin, grid.cell, tree.spacing, tree.sag);
}

void scale_geometry(Asset& asset, double factor) {
    Facts& facts = asset.facts;
    facts.scale *= factor;
    facts.origin *= factor;
    facts.lower *= factor;
    facts.upper *= factor;
    facts.area *= std::pow(factor, 2);
    facts.volume *= std::pow(factor, 3);
    facts.inertia *= std::pow(factor, 5);
    scale_all(facts.repair_sites, factor);
    scale_all(asset.appearance.positions, factor);
    scale_all(asset.solid.mesh.nodes, factor);
    scale_all(asset.solid.sheet.vertices, factor);
    asset.solid.sheet_thickness *= factor;
    asset.wall.thickness *= factor;
    asset.wall.envelope_area *= std::pow(factor, 2);
    asset.wall.envelope_volume *= std::pow(factor, 3);
    scale_all(asset.wall.envelope.vertices, factor);
    for (Parts::Part& part : asset.parts.list) part.volume *= std::pow(factor, 3);
    scale_all(asset.lattice.mesh.nodes, factor);
    scale_all(asset.lattice.solid_volumes, std::pow(factor, 3));
    scale_all(asset.surface.positions, factor);
    scale_all(asset.surface.curvatures, 1 / factor);
    for (Clamp& clamp : asset.modes.clamps)
        clamp = {clamp.lower * factor, clamp.upper * factor, clamp.radius * factor};
    asset.acoustics.click_volume *= std::pow(factor, 3);
    asset.acoustics.click_radius *= static_cast<float>(factor);
    scale_air(asset.air, static_cast<float>(factor));
    if (!asset.collision.empty()) scale_geometry(asset.collision, factor);
}

void scale_vibration(Asset& asset, const Similarity& by) {
    Modes& modes = asset.modes;
    scale_all(modes.frequencies_hz, by.frequency());
    scale_all(modes.shape_scales, 1 / std::sqrt(by.mass()));
    modes.solved.size *= by.length;
    modes.solved.young *= by.young;
    modes.solved.density *= by.density;
    modes.solved.complete_to_hz *= by.frequency();
    asset.coverage.left_out_hz *= by.frequency();
    scale_all(asset.coverage.complete_to_hz, by.frequency());

    Tail& tail = asset.tail;
    scale_all(tail.edges_hz, by.frequency());
    tail.top_strength /= static_cast<float>(by.mass());
    for (TailResonator& resonator : tail.resonators) {
        resonator.frequency_hz *= static_cast<float>(by.frequency());
        resonator.normal_square *= static_cast<float>(square(by.length) / by.mass());
        resonator.wavevector /= by.length;
    }

    const auto recoil = static_cast<float>(1 / std::sqrt(by.density));
    scale_all(asset.air.wall_shares, recoil);
    for (AirMode& mode : asset.air.modes) {
        mode.translation *= recoil;
        mode.rotation *= recoil;
    }

    Springs& springs = asset.springs;
    scale_all(springs.node_masses, by.mass());
    scale_all(springs.rest_lengths, by.length);
    scale_all(springs.stiffnesses, by.young * by.length);
    scale_all(springs.volume_moduli, by.young);
    scale_all(springs.frequencies_hz, by.frequency());
    springs.top_frequency_hz *= by.frequency();
    springs.stable_rate_hz *= by.frequency();
}

}  // namespace tetrachord
