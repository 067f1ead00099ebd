// The rebound of two bodies that state no restitution: what an elastic impact leaves of their speed, less
// what their materials lose.
#pragma once

#include "formats/support/mobility.hpp"
#include "runtime/physics/collision/collider.hpp"
#include "runtime/physics/world.hpp"

namespace tetrachord::physics {

class ElasticBody {
public:
    ElasticBody(Resilience resilience, ShapeKind kind);

    /// The body where it is struck.
    struct Side {
        const Material* material;
        double loss;
        double curvature;  // 1/m
        PointMobility mobility;
    };
    [[nodiscard]] Side at(const Touch& touch) const noexcept;

private:
    Resilience resilience_;
    std::optional<Mobility> mobility_;
    std::span<const Vec3> vertices_;  // of the asset's Surface; none for a plane
};

/// `mass` is the pair's reduced mass at the point, and `speed` that of approach.
[[nodiscard]] float modelled_restitution(const ElasticBody::Side& a, const ElasticBody::Side& b, double mass,
                                         double speed) noexcept;

}  // namespace tetrachord::physics
