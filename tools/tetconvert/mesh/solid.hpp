// The solid: tets that fill a region and follow its surface, as few and as well shaped as that allows.
#pragma once

#include "tools/tetconvert/convert.hpp"
#include "tools/tetconvert/repair/log.hpp"
#include "tools/tetconvert/repair/region.hpp"

namespace tetrachord::convert {

/// Tries TetGen if the surface is fit for it, then cutting, then cubes. Parts share no nodes.
/// Fails only if the disk does, as a full one must not change the asset.
Result<TetMesh> make_solid(const Region& region, const Context& context, RepairLog& log);

}  // namespace tetrachord::convert
