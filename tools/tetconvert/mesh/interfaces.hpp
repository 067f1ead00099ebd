// Making a mesh follow the surfaces on which one material meets another.
#pragma once

#include <functional>

#include "tools/geometry/tet_editor.hpp"

namespace tetrachord::convert {

/// The label, from 1, of the part at a point. It may be empty, for a solid of one material.
using PartAt = std::function<Label(const DVec3& point)>;

/// Splits edges where the part changes along them, and labels the tets. A flat interface is followed exactly,
/// and a curved one as closely as the mesh's size allows.
[[nodiscard]] TetEditor cut_at_interfaces(const TetMesh& mesh, const PartAt& part_at);

}  // namespace tetrachord::convert
