// Decides which surfaces bound solids and which are sheets, and closes the first kind.
#pragma once

#include "tools/tetconvert/options.hpp"
#include "tools/tetconvert/repair/log.hpp"
#include "tools/tetconvert/repair/region.hpp"
#include "tools/tetconvert/repair/soup.hpp"

namespace tetrachord::convert {

struct Classified {
    std::vector<Component> solids;  // each closed
    std::vector<Component> sheets;
};

/// `thickness` is the wall that the user gave for sheets, if any; giving one makes sheets likelier.
[[nodiscard]] Classified classify(std::span<const DVec3> points, std::vector<Face> faces, Openings openings,
                                  std::optional<double> thickness, RepairLog& log);

[[nodiscard]] Shells to_shells(std::span<const DVec3> points, std::span<const Component> solids);

}  // namespace tetrachord::convert
