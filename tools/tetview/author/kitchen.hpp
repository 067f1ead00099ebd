// Running tetconvert and springgen on a design, in folders of their own. Any thread.
#pragma once

#include "tools/tetview/author/design.hpp"
#include "tools/tetview/author/task.hpp"
#include "tools/tetview/facts.hpp"

namespace tetrachord::view {

struct Cooked {
    AssetFile file;
    std::vector<std::string> match;  // what was fitted to a recording
};

struct CookOrder {
    Path input;                           // a mesh, or an asset
    std::optional<std::string> settings;  // for a mesh: in place of its own file
    std::vector<std::string> flags;
    Path tools;    // the programs' folder; empty to look as find_program does
    Path earlier;  // an asset that may be up to date

    /// Enough to judge a wall by: a few modes on a coarse mesh, and the tail above them.
    void make_draft();

    [[nodiscard]] Result<Cooked> cook(const Cancel& cancel) const;

    /// The name of the mesh's part at a point, in the source's units.
    [[nodiscard]] Result<std::string> part_at(const DVec3& point, const Cancel& cancel) const;
};

}  // namespace tetrachord::view
