// Which tets are cubic. A detailed surface forces many small tets on a solid, too many to raise them all.
// Those that hold the least of the error then stay quadratic.
#pragma once

#include <algorithm>
#include <functional>

#include "formats/tet_mesh.hpp"

namespace tetrachord::springgen {

/// A cubic tet has about this many times the unknowns of a quadratic one.
inline constexpr double cubic_unknowns = 3;

struct MixedMesh {
    TetMesh mesh;
    std::vector<bool> cubic = std::vector<bool>(mesh.tets.size());  // of each tet

    [[nodiscard]] bool all_cubic() const { return std::ranges::all_of(cubic, std::identity()); }
};

struct Raising {
    std::vector<bool> cubic;
    double growth = 1;  // in unknowns
    double tets = 0;    // so many cubic tets would have as many unknowns as the whole
};

/// Raises tets, worst first, until the unknowns have grown `most_growth` times.
[[nodiscard]] Raising raised(const MixedMesh& mixed, const std::vector<double>& errors, double most_growth);

/// Gives each tet of another mesh of the same solid the order that its middle had.
[[nodiscard]] MixedMesh with_orders_of(const MixedMesh& old, TetMesh mesh);

}  // namespace tetrachord::springgen
