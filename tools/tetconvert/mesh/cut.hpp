// Cuts any set of triangles, however they cross, into a mesh of the space around them. As in fTetWild (Hu et
// al., "Fast Tetrahedral Meshing in the Wild", 2020) this is done piece by piece, in floating point, snapping
// to nodes that are close. We depart from it by first tracing the outline of each flat facet, so that no cut
// reaches beyond the facet, and by using only splits, which cannot fail.
#pragma once

#include <optional>

#include "tools/geometry/tet_editor.hpp"

namespace tetrachord::convert {

/// No tet of the result reaches more than about `snap` through a triangle. All are labelled outside, and some
/// may be flat. Gives up if more than `max_tets` are needed.
[[nodiscard]] std::optional<TetEditor> cut_space(const TriangleMesh& surface, double snap,
                                                 std::size_t max_tets);

}  // namespace tetrachord::convert
