// A closed surface of triangles that changes shape from tick to tick, as an obstacle for water: a soft body.
#pragma once

#include <span>

#include "formats/support/tree.hpp"
#include "runtime/physics/water/obstacle.hpp"

namespace tetrachord::physics::water {

class Shell {
public:
    /// The surface as a tick has left it.
    struct Shape {
        std::span<const Vec3> points;
        std::span<const Triangle> faces;  // wound outward
        float radius = 0;                 // m by which the surface stands out from the faces
        Pose pose;                        // the centre of mass, and the rotation that fits best
        Velocity velocity;
        float mass = 0;
    };

    /// The obstacle for the tick that has brought the surface to this shape. It is valid until the next call.
    [[nodiscard]] Obstacle follow(const Shape& shape);

    /// Takes what the water did, and guesses from it at the next tick's forces. The caller must move the body
    /// as the reaction says.
    void react(const Reaction& reaction);

    /// N, on each point, throughout the next tick.
    [[nodiscard]] std::span<const Vec3> forces() const noexcept { return forces_; }

private:
    [[nodiscard]] Nearest nearest(Vec3 point, float within) const;
    void fit_surface(const Shape& shape);
    [[nodiscard]] float volume() const noexcept;
    [[nodiscard]] Wrench resultant(std::span<const Vec3> forces) const noexcept;

    // In the body's own space.
    std::vector<Vec3> points_;
    std::vector<Vec3> normals_;
    std::vector<Vec3> shifts_;  // over the last tick
    std::vector<Triangle> faces_;
    TreeShape tree_;
    std::vector<Aabb> boxes_;
    float radius_ = 0;
    float extent_ = 0;  // of the furthest point

    Pose pose_;
    Velocity velocity_;
    Film film_;
    std::vector<Vec3> forces_;
};

}  // namespace tetrachord::physics::water
