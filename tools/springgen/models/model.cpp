#include "tools/springgen/models/model.hpp"

namespace tetrachord::springgen {

std::vector<std::vector<Vec3>> Vibration::shapes_at(std::span<const DVec3> points, std::size_t count) const {
    std::vector<std::vector<Vec3>> shapes(count, std::vector<Vec3>(points.size(), Vec3(0)));
    for (std::size_t point = 0; count > 0 && point < points.size(); ++point) {
        const Vibration& own = parts.empty() ? *this : parts[part_at(points[point])];
        const Stencil stencil = own.stencil_at(points[point]);
        for (std::size_t mode = 0; mode < own.spectrum.count(); ++mode) {
            const std::size_t rank = parts.empty() ? mode : own.ranks[mode];
            if (rank >= count) break;
            DVec3 sum(0);
            for (const StencilTerm& term : stencil) sum += term.weight * own.spectrum.shape(mode, term.node);
            shapes[rank][point] = sum;
        }
    }
    return shapes;
}

std::vector<float> Vibration::shares_among(std::size_t materials, std::size_t count) const {
    std::vector<float> shares = strain_shares;
    shares.resize(count * materials, 1);
    for (const Vibration& own : parts) {
        for (std::size_t at = 0; at < own.strain_shares.size(); ++at) {
            const std::size_t rank = own.ranks[at / materials];
            if (rank < count) shares[rank * materials + at % materials] = own.strain_shares[at];
        }
    }
    return shares;
}

Status hold_nodes(System& system, const Clamping& clamping, double reach) {
    for (const Clamp& clamp : clamping.clamps) {
        std::size_t caught = 0;
        for (Index node = 0; node < system.positions.size(); ++node) {
            if (clamp.distance(system.positions[node]) > clamping.slack + reach) continue;
            system.held[node] = true;
            ++caught;
        }
        if (caught < 3) {
            return Error::of("a region of --fix is too small for this model's nodes to be held by it",
                             "Make the region deeper, as in top:10%, or use --model fem");
        }
    }
    if (std::ranges::find(system.held, false) == system.held.end()) {
        return Error::of("--fix holds the whole object", "Leave part of it free");
    }
    return {};
}

}  // namespace tetrachord::springgen
