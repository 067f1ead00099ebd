// The folds of a surface, looked up from a triangle's side.
#pragma once

#include "tools/geometry/facets.hpp"

namespace tetrachord::convert {

/// The mesh must outlive it, unchanged.
class Hinges {
public:
    explicit Hinges(const TriangleMesh& mesh)
        : mesh_(mesh), twins_(3 * mesh.triangles.size(), none), angles_(twins_.size()) {
        for (const auto& [sides, angle] : geometry::find_folds(mesh)) {
            for (const int i : {0, 1}) {
                twins_[sides[i]] = sides[1 - i];
                angles_[sides[i]] = angle;
            }
        }
    }

    [[nodiscard]] std::size_t size() const { return twins_.size(); }

    /// The triangle on the other side, or `none`.
    [[nodiscard]] Index across(Side side) const { return twins_[side] == none ? none : twins_[side] / 3; }

    /// That triangle's corner that is not on the side.
    [[nodiscard]] Index far_corner(Side side) const {
        return mesh_.triangles[across(side)][(twins_[side] + 2) % 3];
    }

    [[nodiscard]] Edge ends(Side side) const { return tetrachord::ends_of(mesh_.triangles, side); }
    [[nodiscard]] double length(Side side) const {
        return distance(mesh_.vertices[ends(side)[0]], mesh_.vertices[ends(side)[1]]);
    }

    /// In radians; positive where the surface is convex.
    [[nodiscard]] double angle(Side side) const { return angles_[side]; }

private:
    const TriangleMesh& mesh_;
    std::vector<Side> twins_;
    std::vector<double> angles_;
};

}  // namespace tetrachord::convert
