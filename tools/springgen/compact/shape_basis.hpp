#pragma once

#include "formats/blends.hpp"
#include "tools/springgen/compact/rows.hpp"

namespace tetrachord::springgen {

/// Of an impact's square, the share that is taken to lie along the surface.
inline constexpr float glancing_share = 0.1F;

/// Mode shapes, with a row for each vertex as in Modes::shapes, and what an error in them costs.
struct WeighedShapes {
    Rows shapes;
    std::vector<Vec3> normals;
    Rows weights;  // for each vertex and mode, of a squared error along the normal

    [[nodiscard]] std::size_t modes() const { return weights.columns; }
};

/// A few rows of shapes, of which every vertex's is a blend.
struct ShapeBasis {
    Rows rows;
    Rows weights;  // of a squared error in each of their values
};

/// It has at most `most_rows`. A row is added only where it lessens the error by `row_price`.
[[nodiscard]] ShapeBasis fit_basis(const WeighedShapes& wanted, std::size_t most_rows, double row_price);

[[nodiscard]] Blends fit_blends(const WeighedShapes& wanted, const Rows& basis);

/// A row for each vertex.
[[nodiscard]] Rows blended(const Rows& basis, const Blends& blends);

}  // namespace tetrachord::springgen
