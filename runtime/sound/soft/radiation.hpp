// What a soft network takes from the modes that were cooked for its solid.
//
// A small body radiates so weakly at high orders that a lattice whose mode of order two breathes by a percent
// is far louder than the solid; and a thin body moves more air than a sphere of its size.
#pragma once

#include "runtime/sound/soft_model.hpp"

namespace tetrachord::sound {

/// For springs that were fitted to the solid. Each cooked mode lends its surface to the network's mode that
/// is most like it, which is then struck and heard through that. A mode that is left over, below the highest
/// cooked one, is the lattice's alone and is muted.
void borrow_cooked_surfaces(SoftModel& model, const Asset& cooked);

/// For a network whose modes only resemble the solid's. Each keeps its own surface, and takes the radiation
/// efficiency of the cooked modes that are like it.
void borrow_cooked_efficiencies(SoftModel& model, const Asset& cooked);

}  // namespace tetrachord::sound
