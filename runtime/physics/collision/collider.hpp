// A shape, ready for collision: its distance function, its extent and its mass, all in local space.
#pragma once

#include <optional>

#include "formats/field/distance.hpp"
#include "formats/result.hpp"
#include "runtime/physics/collision/aligned.hpp"

namespace tetrachord::physics {

enum class ShapeKind : std::uint8_t { sphere, capsule, box, cylinder, mesh, plane };

class Collider {
public:
    static Result<Collider> create(const Shape& shape);

    [[nodiscard]] ShapeKind kind() const noexcept { return kind_; }
    [[nodiscard]] bool turns() const noexcept { return turns_; }

    /// Half the sides of the bounding box, and its middle. Round shapes have their radius in x.
    [[nodiscard]] Vec3 half() const noexcept { return half_; }
    [[nodiscard]] Vec3 middle() const noexcept { return middle_; }

    /// Of the bounding sphere about the centre of mass.
    [[nodiscard]] float radius() const noexcept { return radius_; }

    /// How far the surface can move for each radian that the body turns.
    [[nodiscard]] float sweep_radius() const noexcept { return kind_ == ShapeKind::sphere ? 0 : radius_; }

    /// The radius by which a convex shape is grown from its core: all of a capsule's, and a little for an
    /// edge.
    [[nodiscard]] float rounding() const noexcept { return rounding_; }

    /// Half of how thick it is; for a mesh, on average.
    [[nodiscard]] float depth() const noexcept { return depth_; }

    /// A mesh's least radius of curvature; 0 for anything with an edge.
    [[nodiscard]] float bluntness() const noexcept { return bluntness_; }

    [[nodiscard]] double volume() const noexcept { return volume_; }

    /// The volume of the shape that collides, which is more than that of its material if it has a wall.
    [[nodiscard]] double displacement() const noexcept { return volume_ + hollow_volume_; }
    [[nodiscard]] const Mat3& inertia_per_kg() const noexcept { return inertia_per_kg_; }

    /// Beyond `within`, the answer may be a lower bound.
    [[nodiscard]] Distance distance(Vec3 point, float within) const noexcept;
    [[nodiscard]] field::Estimate estimate_distance(Vec3 point, float within) const noexcept;
    [[nodiscard]] float distance_bound(Vec3 point) const noexcept;

    /// The mean curvature where the outward normal is the given one; negative for a mesh.
    [[nodiscard]] float curvature(Vec3 normal) const noexcept;

    /// The first surface along a unit direction, from outside.
    [[nodiscard]] std::optional<Distance> cast_ray(Vec3 from, Vec3 direction, float reach) const noexcept;

    /// A primitive needs probes only if it meets a mesh. A capsule's lie on its axis.
    void make_probes();
    [[nodiscard]] const ProbeTree& probes() const noexcept { return cooked_ ? cooked_->probes : probes_; }

private:
    Status describe(const Sphere& sphere);
    Status describe(const Box& box);
    Status describe(const Capsule& capsule);
    Status describe(const Cylinder& cylinder);
    Status describe(const Plane& plane);
    Status describe(const Particle& particle);
    Status describe(const Mesh& mesh);

    ShapeKind kind_ = ShapeKind::sphere;
    bool turns_ = true;
    Vec3 half_{0};
    Vec3 middle_{0};
    float radius_ = 0;
    float rounding_ = 0;
    float depth_ = 0;
    float bluntness_ = 0;
    std::shared_ptr<const Collision> cooked_;
    double volume_ = 0;
    double hollow_volume_ = 0;
    Mat3 inertia_per_kg_{1};
    ProbeTree probes_;
};

/// A collider somewhere. Two that are tested share an origin near them both, which keeps their precision.
struct Placed {
    const Collider* collider = nullptr;
    Vec3A origin{0};
    Mat3A axes{1};

    [[nodiscard]] Vec3A to_local(Vec3A point) const noexcept { return (point - origin) * axes; }
    [[nodiscard]] Vec3A to_shared(Vec3A local) const noexcept { return origin + axes * local; }
    [[nodiscard]] Distance distance(Vec3A point, float within) const noexcept {
        const Distance local = collider->distance(to_local(point), within);
        return {local.distance, axes * local.normal};
    }
};

/// `v` at unit length, or `otherwise` if it has none.
[[nodiscard]] inline Vec3 unit_or(Vec3 v, Vec3 otherwise) noexcept {
    const float squared = dot(v, v);
    return squared > 1e-30F ? v / std::sqrt(squared) : otherwise;
}

[[nodiscard]] inline int largest_axis(Vec3 v) noexcept {
    return v.x >= std::max(v.y, v.z) ? 0 : v.y >= v.z ? 1 : 2;
}

}  // namespace tetrachord::physics
