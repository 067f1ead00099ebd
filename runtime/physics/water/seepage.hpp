// The water under a solid that is near the bottom. In a gap of one or two spacings, particles can only lie in
// whole layers, and would hold a stone off the floor and a block of wood on it. So a slow correction brings
// their lift there to that of a film of real water, at the pressure that is found round the solid.
//
// Under water, the pushes from above and below nearly cancel, and a small error in that pressure would toss a
// stone up. So a solid that is covered has its whole lift brought to Archimedes' instead.
#pragma once

#include "runtime/physics/water/fluid.hpp"

namespace tetrachord::physics::water {

/// Sets the Seepage of each solid that water can move. Call it just after a step.
void find_seepage(Fluid& fluid, std::span<Solid> solids, Vec3 gravity);

}  // namespace tetrachord::physics::water
