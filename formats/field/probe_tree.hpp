// The tree of bounding spheres over a shape's probes.
#pragma once

#include <span>

#include "formats/collision.hpp"

namespace tetrachord::field {

[[nodiscard]] ProbeTree make_probe_tree(std::span<const Probe> probes, float spacing);

}  // namespace tetrachord::field
