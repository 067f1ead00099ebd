// The nearest place on a body's shell, and the distance to it.
#pragma once

#include "runtime/physics/soft/body.hpp"

namespace tetrachord::physics::soft {

/// A point of a shell, as a blend of up to three of the shell's own points.
struct ShellPlace {
    Triangle points{};
    Vec3 weights{1, 0, 0};
};

template <class Values>
[[nodiscard]] Vec3 blend(const ShellPlace& place, const Values& values) {
    return values[place.points[0]] * place.weights[0] + values[place.points[1]] * place.weights[1] +
           values[place.points[2]] * place.weights[2];
}

inline constexpr Index no_face = ~Index{0};

/// Where a shell is nearest to a point of the world.
struct Nearest {
    ShellPlace place;
    Index face = 0;
    Vec3 point{0};
    float squared = std::numeric_limits<float>::max();  // distance
};
[[nodiscard]] Nearest nearest_on_shell(const SoftBody& body, Vec3 point);

/// Slides from a face to the nearest place, and so never jumps to the far side of a thin wall.
[[nodiscard]] Nearest walk(const SoftBody& body, Index face, Vec3 point);

/// Whether a point could touch a face of its own shell only by a fold.
[[nodiscard]] bool is_distant(const Shell& shell, Index point, const Triangle& face);

/// The nearest of such faces. If none can be `within` that distance, it is `no_face`, with a lower bound.
[[nodiscard]] Nearest nearest_distant(SoftBody& body, Index point, float within);

/// Of the shell's points, as they were when first asked for in this tick; not of unit length.
const std::vector<Vec3>& normals_of(SoftBody& body);

/// The signed distance from a closed shell's faces to the point that `nearest` was found for.
[[nodiscard]] Distance distance_to_shell(SoftBody& body, const Nearest& nearest, Vec3 point);

/// The same for faces with two sides. It is negative if the point has crossed from `side`, which may be zero.
[[nodiscard]] Distance distance_to_sheet(const SoftBody& body, const Nearest& nearest, Vec3 point, Vec3 side);

}  // namespace tetrachord::physics::soft
