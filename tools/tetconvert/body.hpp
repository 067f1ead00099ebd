// From a soup of triangles to the real object's solid: repaired, given its wall, and divided among its
// materials.
#pragma once

#include "tools/tetconvert/convert.hpp"
#include "tools/tetconvert/part_map.hpp"

namespace tetrachord::convert {

/// Fills the material, solid, wall and parts. The meshes stay in the soup's space, whose unit is `metres`.
Result<Asset> make_body(const Soup& soup, double metres, const Options& options, const PartMap& parts,
                        const Context& context, RepairLog& log);

}  // namespace tetrachord::convert
