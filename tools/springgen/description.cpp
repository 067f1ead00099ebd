#include "tools/springgen/description.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "formats/similarity.hpp"
#include "tools/springgen/regions.hpp"

namespace tetrachord::springgen {
namespace {

/// An asset holds the shell's thickness only in its recipe: after this word, as a share of its size.
constexpr std::string_view wall_word = " wall ";

double wall_share(std::string_view recipe) {
    const std::size_t at = recipe.find(wall_word);
    if (at == std::string_view::npos) return 0;
    recipe.remove_prefix(at + wall_word.size());
    double share = 0;
    std::from_chars(recipe.data(), recipe.data() + recipe.size(), share);
    return std::isfinite(share) && share > 0 ? share : 0;
}

bool can_have_grain(const Asset& asset) {
    return asset.material.can_have_grain() ||
           std::ranges::any_of(asset.parts.list, &Material::can_have_grain, &Parts::Part::material);
}

}  // namespace

std::string Amendments::recipe() const {
    std::string text = fmt::format("{} {}", model_names[static_cast<int>(model.value_or(Model::fem))],
                                   shell_thickness.value_or(0));
    if (grain) text += fmt::format(" grain {} {} {}", grain->x, grain->y, grain->z);
    for (const std::string& region : fixed.value_or(std::vector<std::string>())) text += " fix " + region;
    if (imperfection) text += fmt::format(" imperfection {}", *imperfection);
    if (match) text += fmt::format(" match {}", match->hash);
    return text + edits.recipe();
}

Description description_of(const Asset& asset) {
    const Modes& modes = asset.modes;
    const auto name = std::ranges::find(model_names, modes.model);
    return {
        .model = name == model_names.end() ? Model::fem : static_cast<Model>(name - model_names.begin()),
        .shell_thickness = wall_share(modes.solved.recipe) * longest_side(asset.facts),
        .grain = modes.grain,
        .clamps = modes.clamps,
        .imperfection = asset.imperfection.empty() ? Description{}.imperfection : asset.imperfection.share};
}

Result<Description> amended_description(const Asset& asset, const Amendments& amendments) {
    Description description = description_of(asset);
    description.model = amendments.model.value_or(description.model);
    description.shell_thickness = amendments.shell_thickness.value_or(description.shell_thickness);
    if (asset.parts.list.size() > 1 && description.model != Model::fem)
        return Error::of("only finite elements can solve several materials",
                         "Use --model fem, or cook it without --part");
    description.imperfection = amendments.imperfection.value_or(description.imperfection);
    if (const std::optional<DVec3>& grain = amendments.grain) {
        if (*grain != DVec3(0) && !can_have_grain(asset)) {
            return Error::of(
                fmt::format("material '{}' has no grain", asset.material.name),
                "Use --material wood, or give a material of your own a cross_young_ratio and a shear_ratio");
        }
        description.grain = *grain == DVec3(0) ? *grain : normalize(*grain);
    }
    if (amendments.fixed) {
        description.clamps.clear();
        for (const std::string& text : *amendments.fixed) {
            const Result<Clamp> clamp = parse_region(text, asset.facts);
            TETRACHORD_TRY(clamp);
            description.clamps.push_back(*clamp);
        }
    }
    return description;
}

DVec3 effective_grain(const Description& description, const Material& material) {
    return material.can_have_grain() ? description.grain : DVec3(0);
}

std::string solved_recipe(const Description& description, const Asset& asset) {
    // Lengths go in as shares of the size, rounded so that resizing leaves the text alone.
    const double size = longest_side(asset.facts);
    std::string recipe;
    const auto add = [&](const char* name, const DVec3& v) {
        recipe += fmt::format(" {} {:.7f} {:.7f} {:.7f}", name, v.x, v.y, v.z);
    };
    if (description.model == Model::shell)
        recipe += fmt::format("{}{:.7f}", wall_word, description.shell_thickness / size);
    if (const DVec3 grain = effective_grain(description, asset.material); grain != DVec3(0)) {
        add("grain", grain);
        recipe += fmt::format(" {} {}", asset.material.cross_young_ratio, asset.material.shear_ratio);
    }
    for (const Parts::Part& part : asset.parts.list) {
        const Material& own = part.material;
        recipe += fmt::format(" part {} {} {} {} {}", own.young, own.density, own.poisson,
                              own.cross_young_ratio, own.shear_ratio);
        add("along", effective_grain(description, own));
    }
    for (const Clamp& clamp : description.clamps) {
        add("from", clamp.lower / size);
        add("to", clamp.upper / size);
        recipe += fmt::format(" radius {:.7f}", clamp.radius / size);
    }
    return recipe;
}

void store_description(const Description& description, Asset& asset) {
    Modes& modes = asset.modes;
    asset.imperfection.share = description.imperfection;
    modes.model = model_names[static_cast<int>(description.model)];
    modes.grain = description.grain;
    modes.clamps = description.clamps;
}

}  // namespace tetrachord::springgen
