#include "tools/springgen/rescale.hpp"

#include <fmt/core.h>

#include <utility>

#include "formats/similarity.hpp"
#include "tools/springgen/springs/linkage.hpp"

namespace tetrachord::springgen {

Solved solved_for(const Problem& problem) {
    const Material& material = problem.asset.material;
    const Options& options = problem.options;
    const std::string recipe =
        fmt::format("{} tolerance {} effort {} poisson {}{}",
                    model_names[static_cast<int>(problem.description.model)], options.tolerance,
                    options.effort, material.poisson, solved_recipe(problem.description, problem.asset));
    return {recipe, longest_side(problem.asset.facts), material.young, material.density};
}

void rescale_mechanics(Asset& asset, Solved now) {
    const Solved before = asset.modes.solved;
    scale_vibration(asset, {now.size / before.size, now.young / before.young, now.density / before.density});
    now.complete_to_hz = asset.modes.solved.complete_to_hz;
    asset.modes.solved = std::move(now);
    set_damping(asset);
}

Status set_material(Asset& asset, const Material& material) {
    if (asset.parts.empty()) asset.material = material;
    if (material == asset.material) return {};
    const auto rest = std::ranges::find(asset.parts.list, "", &Parts::Part::name);
    if (rest == asset.parts.list.end()) {
        return Error::of("all of it was given its materials with --part, so there is nothing else to change",
                         "Cook it again from its source with tetconvert");
    }
    const bool rebalanced = std::exchange(rest->material, material).density != material.density;
    asset.material = asset.parts.mixture();
    if (rebalanced && !asset.solid.empty()) {
        asset.surface = {};
        asset.collision = {};
        weigh(asset);
    }
    return {};
}

void resize(Asset& asset, double metres) {
    scale_geometry(asset, metres / longest_side(asset.facts));
}

}  // namespace tetrachord::springgen
