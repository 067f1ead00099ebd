#include "runtime/physics/collision/gjk.hpp"

#include <cmath>
#include <limits>

#include "formats/support/nearest_point.hpp"

namespace tetrachord::physics {
namespace {

/// A primitive, shrunk by its rounding.
class Core {
public:
    explicit Core(const Placed& placed) noexcept
        : origin_(Vec3(placed.origin)),
          axes_(Mat3(placed.axes)),
          half_(placed.collider->half() - placed.collider->rounding()),
          round_(placed.collider->kind() == ShapeKind::cylinder) {}

    [[nodiscard]] DVec3 furthest(const DVec3& direction) const noexcept {
        const DVec3 d = direction * axes_;
        DVec3 local(std::copysign(half_.x, d.x), std::copysign(half_.y, d.y), std::copysign(half_.z, d.z));
        if (round_) {
            const double scale = half_.x / std::sqrt(d.x * d.x + d.z * d.z + 1e-200);
            local = {d.x * scale, local.y, d.z * scale};
        }
        return origin_ + axes_ * local;
    }

private:
    DVec3 origin_;
    DMat3 axes_;
    DVec3 half_;
    bool round_;
};

/// Up to three points of A - B, and the weights of the point between them that is nearest to the origin.
struct Simplex {
    std::array<DVec3, 3> points;
    std::array<DVec3, 3> on_a;
    DVec3 weights{1, 0, 0};
    int count = 0;

    [[nodiscard]] DVec3 blend(const std::array<DVec3, 3>& values) const noexcept {
        DVec3 sum(0);
        for (int i = 0; i < count; ++i) sum += weights[i] * values[i];
        return sum;
    }

    /// Adds a point and drops those that no longer count. False if the origin is now enclosed.
    bool add(const DVec3& point, const DVec3& from_a) noexcept {
        if (count == 3) return replace_one(point, from_a);
        points[count] = point;
        on_a[count++] = from_a;
        if (count == 2) {
            const DVec3 edge = points[1] - points[0];
            const double t = std::clamp(-dot(points[0], edge) / (dot(edge, edge) + 1e-300), 0.0, 1.0);
            weights = {1 - t, t, 0};
        }
        if (count == 3) weights = nearest_weights(DVec3(0), points[0], points[1], points[2]);
        drop_unused();
        return true;
    }

private:
    bool replace_one(const DVec3& point, const DVec3& from_a) noexcept {
        double best = std::numeric_limits<double>::infinity();
        int dropped = -1;
        for (int i = 0; i < 3; ++i) {
            std::array<DVec3, 3> face = points;
            face[i] = point;
            const DVec3 normal = cross(face[1] - face[0], face[2] - face[0]);
            if (dot(normal, -point) * dot(normal, points[i] - point) > 0)
                continue;  // the origin is behind it
            const DVec3 w = nearest_weights(DVec3(0), face[0], face[1], face[2]);
            const DVec3 nearest = w.x * face[0] + w.y * face[1] + w.z * face[2];
            if (dot(nearest, nearest) >= best) continue;
            best = dot(nearest, nearest);
            dropped = i;
            weights = w;
        }
        if (dropped < 0) return false;
        points[dropped] = point;
        on_a[dropped] = from_a;
        drop_unused();
        return true;
    }

    void drop_unused() noexcept {
        int kept = 0;
        for (int i = 0; i < count; ++i) {
            if (weights[i] <= 0) continue;
            points[kept] = points[i];
            on_a[kept] = on_a[i];
            weights[kept++] = weights[i];
        }
        count = kept;
    }
};

ManifoldPoint shallowest_overlap(const Placed& a, const Placed& b) noexcept {
    const Core core_a(a);
    const Core core_b(b);
    const Vec3 apart = a.origin - b.origin;
    ManifoldPoint best{.normal = {0, 1, 0}, .gap = -std::numeric_limits<float>::max()};
    const auto consider = [&](Vec3 axis) {
        if (dot(axis, axis) < 1e-12F) return;
        const DVec3 normal = normalize(axis) * std::copysign(1.0F, dot(axis, apart));
        const auto gap = static_cast<float>(dot(core_a.furthest(-normal) - core_b.furthest(normal), normal));
        if (gap > best.gap) best = {Vec3(core_a.furthest(-normal)), Vec3(normal), gap};
    };
    for (int i = 0; i < 3; ++i) {
        consider(a.axes[i]);
        consider(b.axes[i]);
        for (int j = 0; j < 3; ++j) consider(cross(a.axes[i], b.axes[j]));
    }
    for (const Placed* placed : {&a, &b}) consider(apart - placed->axes[1] * dot(apart, placed->axes[1]));
    best.gap -= a.collider->rounding() + b.collider->rounding();
    best.position = a.origin - best.normal * dot(a.origin - best.position, best.normal);
    return best;
}

}  // namespace

ManifoldPoint closest_point(const Placed& a, const Placed& b, float within, Vec3A guess) noexcept {
    constexpr int most_iterations = 32;
    constexpr double gap_share = 1e-3;  // of a gap, which is tested again before it closes
    const Core core_a(a);
    const Core core_b(b);
    const double rounding = a.collider->rounding() + b.collider->rounding();
    const double precision = 1e-5 * rounding;
    Simplex simplex;
    DVec3 nearest = guess == Vec3A(0) ? unit_or(a.origin - b.origin, {0, 1, 0}) : Vec3(guess);
    double span = 1;
    for (int iteration = 0; iteration < most_iterations; ++iteration) {
        const DVec3 from_a = core_a.furthest(-nearest);
        const DVec3 point = from_a - core_b.furthest(nearest);
        const double bound = dot(point, nearest) / span;
        if (bound - rounding > within)
            return {Vec3(from_a), Vec3(nearest / span), static_cast<float>(bound - rounding)};
        if (iteration > 0 && span - bound < std::max(precision, gap_share * (bound - rounding))) break;
        if (!simplex.add(point, from_a)) return shallowest_overlap(a, b);
        nearest = simplex.blend(simplex.points);
        span = length(nearest);
        if (!(span > 100 * precision)) return shallowest_overlap(a, b);
    }
    const DVec3 normal = nearest / span;
    return {Vec3(simplex.blend(simplex.on_a) - normal * double{a.collider->rounding()}), Vec3(normal),
            static_cast<float>(span - rounding)};
}

}  // namespace tetrachord::physics
