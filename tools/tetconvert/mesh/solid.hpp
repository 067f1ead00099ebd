// The solid: tets that fill a region and follow its surface, as few and as well shaped as that allows.
#pragma once

#include "tools/tetconvert/convert.hpp"
#include "tools/tetconvert/mesh/interfaces.hpp"
#include "tools/tetconvert/repair/log.hpp"
#include "tools/tetconvert/repair/region.hpp"

namespace tetrachord::convert {

/// Tries TetGen if the surface is fit for it, then cutting, then cubes. Parts share no nodes.
/// Fails only if the disk does, as a full one must not change the asset.
Result<TetMesh> make_solid(const Region& region, const PartAt& part_at, const Context& context,
                           RepairLog& log);

/// By TetGen alone. An error has a place only if the disk failed; otherwise the surface did not suit.
Result<TetMesh> make_clean_solid(const Region& region, const PartAt& part_at, const Context& context);

/// By cutting alone, for a wall whose boundary lies among faces that may cross and need not close.
[[nodiscard]] std::optional<TetMesh> make_tangled_solid(const TriangleMesh& faces,
                                                        const std::function<bool(const DVec3&)>& contains,
                                                        double thickness, const PartAt& part_at);

/// Coarsens and improves a wall that was meshed roughly.
[[nodiscard]] TetMesh improved_wall(const TetMesh& rough, double thickness, const PartAt& part_at);

}  // namespace tetrachord::convert
