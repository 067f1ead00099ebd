// The second half of a cook: from a meshed asset to one that moves and sounds.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/asset.hpp"
#include "tools/springgen/description.hpp"

namespace tetrachord::springgen {

/// Unless a number is asked for, the audible modes are solved up to this many.
inline constexpr unsigned audible_mode_cap = 128;
inline constexpr unsigned max_modes = 1000;

struct Options {
    Amendments object;

    // The rest hold for one cook alone.
    unsigned modes = 0;       // the lowest this many, audible or not; 0 for the audible ones
    double tolerance = 0.01;  // of the frequencies, relative
    double effort = 1;        // multiplies the budget of work within which the mesh is refined
    bool strip = false;
    bool tail = true;  // carry the audible modes that are not solved statistically

    /// Text that differs whenever the cooked result would.
    [[nodiscard]] std::string recipe() const;
};

/// Refuses a region that is not written as docs/springgen.md describes.
Status check_region(std::string_view text);

/// Told what the cook is about to do, and roughly what share of it is done. Called on any of the cook's
/// threads, but on one at a time.
using Progress = std::function<void(std::string_view stage, double share)>;

/// What a cook did. Its warnings are in the asset, as `modes.warnings`.
struct Report {
    std::vector<std::string> lines;  // for a person to read
    bool rescaled = false;           // the modes needed no eigensolve
    std::vector<std::string> match;  // what was fitted to a recording, and any note on the edits
};

/// Fills the springs, surface, modes, air, acoustics, tail and collision shape from the solid, lattice and
/// material, and renumbers the lattice's nodes. Modes that the asset already has are rescaled if they can be.
/// The result depends on nothing but the arguments. Any thread.
Result<Report> cook(Asset& asset, const Options& options = {}, const Progress& progress = {});

/// Gives the material to the whole asset or, if it has parts, to all but those that are named. Fails if there
/// is nothing else. The asset must then be cooked again.
Status set_material(Asset& asset, const Material& material);

/// Scales the geometry so that its longest side is `metres`. The asset must then be cooked again.
void resize(Asset& asset, double metres);

}  // namespace tetrachord::springgen
