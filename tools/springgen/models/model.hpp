// The one interface behind --model: a problem goes in, and its modes come out.
#pragma once

#include <functional>
#include <memory>

#include "tools/springgen/fem/refine.hpp"
#include "tools/springgen/medium.hpp"
#include "tools/springgen/solver/spectrum.hpp"
#include "tools/springgen/springgen.hpp"
#include "tools/springgen/stencil.hpp"
#include "tools/springgen/tail/tail.hpp"

namespace tetrachord::springgen {

/// The lowest modes set the pitch: the tolerance and the stored error estimate are theirs.
inline constexpr std::size_t pitch_modes = 10;

struct Problem {
    const Asset& asset;
    Options options;
    Elasticity elasticity;
    Clamping clamping;
    Wanted wanted;
    Description description;
    Progress progress = [](std::string_view, double) {};
    std::shared_ptr<const Medium> medium = std::make_shared<Medium>(asset, elasticity.grain);
};

struct Vibration {
    Spectrum spectrum;
    std::function<Stencil(const DVec3& point_local)> stencil_at;
    std::vector<float> errors;         // relative, of each frequency; empty if the model gives no estimate
    std::vector<float> strain_shares;  // as Parts holds them, if the asset has several materials
    std::string made_of;               // such as "3000 particles"
    std::vector<std::string> warnings;

    // Where parts are solved apart, they hold the shapes and stencils, and the body only the frequencies.
    std::vector<Vibration> parts;
    std::function<std::size_t(const DVec3& point_local)> part_at;
    bool shared_out = false;  // each part has its own share of the modes, and not those below one limit
    std::vector<std::size_t> ranks;  // of a part: the place of each of its modes among the body's

    /// The first `count` shapes at some points, as shapes[mode][point].
    [[nodiscard]] std::vector<std::vector<Vec3>> shapes_at(std::span<const DVec3> points,
                                                           std::size_t count) const;

    /// The first `count` modes' strain shares among this many materials.
    [[nodiscard]] std::vector<float> shares_among(std::size_t materials, std::size_t count) const;
};

Result<Vibration> fem_modes(const Problem& problem);
Result<Vibration> spring_modes(const Problem& problem);  // of problem.asset.springs
Result<Vibration> shell_modes(const Problem& problem);
Result<Vibration> particle_modes(const Problem& problem);

/// The wall that shell_modes gives the body.
[[nodiscard]] ShellWall shell_wall(const Problem& problem);

/// Holds the nodes within `reach` of the clamping. Each region must catch three of them and leave some free.
Status hold_nodes(System& system, const Clamping& clamping, double reach);

}  // namespace tetrachord::springgen
