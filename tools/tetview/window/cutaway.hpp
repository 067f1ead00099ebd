// The tets on one side of a plane, each kept whole, as a surface to draw.
#pragma once

#include "formats/asset.hpp"

namespace tetrachord::view {

class Cutaway {
public:
    /// The mesh must outlive it.
    explicit Cutaway(const TetMesh& mesh);

    /// The faces that can be seen of the tets whose centres the plane keeps. They share no vertices.
    [[nodiscard]] Appearance faces(Vec4 plane, bool by_quality) const;

private:
    const TetMesh& mesh_;
    std::vector<Tet> neighbours_;
};

/// Where a plane meets the solid, facing the side that is cut away, and shaded by each part's material.
[[nodiscard]] Appearance cap_of(const Asset& asset, Vec4 plane);

}  // namespace tetrachord::view
