// The shapes that a rigid body can have. Each is centred on its centre of mass; lengths are in metres.
#pragma once

#include <memory>
#include <variant>

#include "formats/support/aabb.hpp"

namespace tetrachord {
struct Asset;
}

namespace tetrachord::physics {

struct Sphere {
    float radius = 0.5F;
};

struct Box {
    Vec3 size{1};  // whole sides
};

/// Along local Y.
struct Capsule {
    float radius = 0.25F;
    float length = 1;  // from tip to tip, so at least twice the radius
};

/// Along local Y.
struct Cylinder {
    float radius = 0.5F;
    float length = 1;
};

/// Everything below local y = 0. It cannot be dynamic.
struct Plane {};

/// A small ball that never turns, and so slides where a sphere would roll.
struct Particle {
    float radius = 0.001F;
};

/// Any cooked shape, concave or not. The asset needs its collision part.
struct Mesh {
    std::shared_ptr<const Asset> asset;
};

using Shape = std::variant<Sphere, Box, Capsule, Cylinder, Plane, Particle, Mesh>;

using Bounds = BasicAabb<Vec3, false>;  // in the world

}  // namespace tetrachord::physics
