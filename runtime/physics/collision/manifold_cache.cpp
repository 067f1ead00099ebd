#include "runtime/physics/collision/manifold_cache.hpp"

namespace tetrachord::physics {
namespace {

Placed seen_from(const Placed& b, const Placed& a) noexcept {
    return {a.collider, b.to_local(a.origin), transpose(b.axes) * a.axes};
}

}  // namespace

void ManifoldCache::store(const Placed& a, const Placed& b, float window, const Manifold& manifold) noexcept {
    local_ = manifold;
    for (ManifoldPoint& point : std::span(local_.points).first(manifold.all().size()))
        point = {a.to_local(point.position), point.normal * a.axes, point.gap};
    a_in_b_ = seen_from(b, a);
    window_ = window;
}

bool ManifoldCache::recall(const Placed& a, const Placed& b, float window, float leeway,
                           Manifold& manifold) const noexcept {
    const Placed now = seen_from(b, a);
    const Mat3A turn = now.axes - a_in_b_.axes;
    const float chord =
        std::sqrt((dot(turn[0], turn[0]) + dot(turn[1], turn[1]) + dot(turn[2], turn[2])) / 2);
    const float moved = distance(now.origin, a_in_b_.origin) + chord * a.collider->radius();
    if (window_ < 0 || moved + std::max(window - window_, 0.0F) >= leeway) return false;

    manifold = local_;
    manifold.clearance -= moved;
    for (ManifoldPoint& point : std::span(manifold.points).first(local_.all().size())) {
        const Vec3A shift = now.origin - a_in_b_.origin + turn * point.position;
        point = {a.to_shared(point.position), a.axes * point.normal,
                 point.gap + dot(shift, now.axes * point.normal)};
    }
    return true;
}

}  // namespace tetrachord::physics
