#pragma once

#include "formats/math.hpp"

namespace tetrachord {

struct Asset;

/// The vertex of the Surface at which a strike sounds all of the low modes, as nearly as one point can. A
/// small asset keeps that of its whole one, as its first vertex or as a last that no triangle has. The asset
/// must be able to sound.
[[nodiscard]] Index liveliest_vertex(const Asset& asset);

}  // namespace tetrachord
