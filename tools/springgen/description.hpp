// What a cook is told about the object itself, as against how hard to work on it. The asset holds it, and
// every later cook keeps each item that it is not given anew. A new item joins both structs here.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/asset.hpp"
#include "tools/springgen/match/edits.hpp"
#include "tools/springgen/match/recording.hpp"

namespace tetrachord::springgen {

/// Where the modes come from.
enum class Model { fem, springs, shell, particles };
inline constexpr std::array<std::string_view, 4> model_names{"fem", "springs", "shell", "particles"};

/// Lengths are those of the asset at its present size. Its material and size are the asset's own fields.
struct Description {
    Model model = Model::fem;
    double shell_thickness = 0;  // m; 0 to take it from the solid
    DVec3 grain{0};              // unit, or zero. It outlasts a material that can have none
    std::vector<Clamp> clamps;
    double imperfection = 0.002;  // recordings of round things show 0.001 to 0.005
};

/// The items of a Description that one cook is given.
struct Amendments {
    std::optional<Model> model;
    std::optional<double> shell_thickness;          // m
    std::optional<DVec3> grain;                     // zero for none
    std::optional<std::vector<std::string>> fixed;  // regions, as --fix takes them
    std::optional<double> imperfection;
    std::optional<RecordedStrike> match;  // with no partials to drop the asset's own, which Matcher keeps
    EditRequests edits;

    /// Text that differs whenever they do.
    [[nodiscard]] std::string recipe() const;
};

/// What the asset's last cook was told; the defaults if it has had none.
[[nodiscard]] Description description_of(const Asset& asset);

/// The same, with the amendments made.
Result<Description> amended_description(const Asset& asset, const Amendments& amendments);

/// The grain as the material feels it.
[[nodiscard]] DVec3 effective_grain(const Description& description, const Material& material);

/// The description's share of Solved::recipe: text that differs whenever the modes would, and that a change
/// of size leaves alone.
[[nodiscard]] std::string solved_recipe(const Description& description, const Asset& asset);

/// Writes it into the asset. With solved_recipe, that is all that description_of reads.
void store_description(const Description& description, Asset& asset);

}  // namespace tetrachord::springgen
