// The axis-aligned bounding box.
#pragma once

#include <limits>

#include "formats/math.hpp"

namespace tetrachord {

/// It starts empty. Only physics::Bounds, as it was released, starts as the point at the origin.
template <class Vec, bool StartsEmpty = true>
struct BasicAabb {
    using value_type = typename Vec::value_type;  // stored as plain numbers, which load at once

    Vec lower{StartsEmpty ? std::numeric_limits<value_type>::max() : 0};
    Vec upper{StartsEmpty ? std::numeric_limits<value_type>::lowest() : 0};

    [[nodiscard]] static BasicAabb around(const auto& points) noexcept {
        BasicAabb<Vec> box;
        for (const auto& point : points) box.add(point);
        return {box.lower, box.upper};
    }

    void add(const Vec& point) noexcept { include({point, point}); }
    void include(const BasicAabb& other) noexcept {
        lower = min(lower, other.lower);
        upper = max(upper, other.upper);
    }

    [[nodiscard]] bool empty() const noexcept { return lower.x > upper.x; }
    [[nodiscard]] Vec size() const noexcept { return upper - lower; }
    [[nodiscard]] BasicAabb widened(value_type margin) const noexcept {
        return {lower - margin, upper + margin};
    }
    [[nodiscard]] bool overlaps(const BasicAabb& other) const noexcept {
        return lower.x <= other.upper.x && other.lower.x <= upper.x && lower.y <= other.upper.y &&
               other.lower.y <= upper.y && lower.z <= other.upper.z && other.lower.z <= upper.z;
    }
    [[nodiscard]] bool contains(const BasicAabb& other) const noexcept {
        return all(lessThanEqual(lower, other.lower)) && all(lessThanEqual(other.upper, upper));
    }
    [[nodiscard]] value_type distance_squared(const Vec& point) const noexcept {
        const Vec outside = max(max(lower - point, point - upper), Vec(0));
        return dot(outside, outside);
    }
};

using Aabb = BasicAabb<Vec3>;
using DAabb = BasicAabb<DVec3>;

}  // namespace tetrachord
