#include "runtime/physics/collision/convex.hpp"

#include <cmath>

#include "runtime/physics/collision/gjk.hpp"

namespace tetrachord::physics {
namespace {

constexpr int cap_corners = 12;

/// A convex polygon or, with two corners, a line segment.
struct Feature {
    std::array<Vec3A, 2 * cap_corners + 2> corners;
    int count = 0;
    Vec3A normal{0};  // outward, for a polygon, which runs anticlockwise about it

    void add(Vec3A corner) noexcept {
        if (count < std::ssize(corners)) corners[count++] = corner;
    }
    [[nodiscard]] std::span<const Vec3A> all() const noexcept {
        return {corners.data(), corners.data() + count};
    }
};

void box_face(const Placed& box, Vec3A direction, Feature& face) noexcept {
    const Vec3A local = direction * box.axes;
    const Vec3 half = box.collider->half();
    const int axis = largest_axis(abs(local));
    const float side = std::copysign(1.0F, local[axis]);
    face.normal = side * box.axes[axis];
    const Vec3A middle = box.origin + face.normal * half[axis];
    const Vec3A u = box.axes[(axis + 1) % 3] * half[(axis + 1) % 3];
    const Vec3A v = box.axes[(axis + 2) % 3] * (side * half[(axis + 2) % 3]);
    for (const Vec3A& corner : {u + v, v - u, -u - v, u - v}) face.add(middle + corner);
}

/// A polygon in the cap, with a corner at the rim's furthest point, so that a tilted disc rolls on a true
/// circle.
void cylinder_cap(const Placed& cylinder, Vec3A direction, Feature& cap) noexcept {
    constexpr float level = 1e-3F;  // radians of tilt below which the polygon stays fixed to the body
    constexpr float root = 0.8660254F;
    constexpr std::array<float, cap_corners> cosines{1,  root,  0.5F,  0, -0.5F, -root,
                                                     -1, -root, -0.5F, 0, 0.5F,  root};
    const Vec3 half = cylinder.collider->half();
    cap.normal = cylinder.axes[1] * std::copysign(1.0F, dot(direction, cylinder.axes[1]));
    const Vec3A lean = direction - cap.normal * dot(direction, cap.normal);
    const Vec3A u = half.x * (length(lean) > level ? normalize(lean - cap.normal * dot(lean, cap.normal))
                                                   : cylinder.axes[0]);
    const Vec3A v = cross(cap.normal, u);
    const Vec3A middle = cylinder.origin + cap.normal * half.y;
    for (int i = 0; i < cap_corners; ++i)
        cap.add(middle + u * cosines[i] + v * cosines[(i + 9) % cap_corners]);
}

/// The face or edge that looks most nearly along a unit direction.
Feature feature_toward(const Placed& shape, Vec3A direction) noexcept {
    Feature feature;
    const Vec3 half = shape.collider->half();
    const Vec3A axis = shape.axes[1];
    const float along = dot(direction, axis);
    if (shape.collider->kind() == ShapeKind::box) {
        box_face(shape, direction, feature);
    } else if (shape.collider->kind() == ShapeKind::capsule) {
        for (const float end : {-1.0F, 1.0F})
            feature.add(shape.origin + direction * half.x + axis * (end * (half.y - half.x)));
    } else if (square(along) > 0.5F) {
        cylinder_cap(shape, direction, feature);
    } else {
        const Vec3A side = shape.origin + normalize(direction - along * axis) * half.x;
        for (const float end : {-1.0F, 1.0F}) feature.add(side + axis * (end * half.y));
    }
    return feature;
}

/// Keeps the part on the inner side of a plane (Sutherland and Hodgman).
void clip(Feature& feature, Vec3A on_plane, Vec3A inward) noexcept {
    std::array<float, std::tuple_size_v<decltype(feature.corners)>> depths;
    bool whole = true;
    for (int i = 0; i < feature.count; ++i) {
        depths[i] = dot(feature.corners[i] - on_plane, inward);
        whole = whole && depths[i] >= 0;
    }
    if (whole) return;
    const Feature before = feature;
    feature.count = 0;
    for (int i = 0; i < before.count; ++i) {
        const int j = i + 1 < before.count ? i + 1 : 0;
        if (depths[i] >= 0) feature.add(before.corners[i]);
        if ((depths[i] >= 0) != (depths[j] >= 0) && (before.count > 2 || i == 0)) {
            feature.add(mix(before.corners[i], before.corners[j], depths[i] / (depths[i] - depths[j])));
        }
    }
}

/// The points where `incident`, which is pushed along `normal`, lies over a polygon.
void overlap_polygon(Feature& incident, const Feature& face, Vec3A normal,
                     std::vector<ManifoldPoint>& points) {
    for (int i = 0, j = face.count - 1; i < face.count; j = i++) {
        clip(incident, face.corners[i], cross(normal, face.corners[i] - face.corners[j]));
    }
    const float slant = 1 / dot(normal, face.normal);
    for (const Vec3A& corner : incident.all()) {
        points.push_back({corner, normal, dot(corner - face.corners[0], face.normal) * slant});
    }
}

/// Likewise over a segment. Segments that cross touch at one point, which GJK has found already.
void overlap_segment(Feature& incident, const Feature& line, Vec3A normal, float slop,
                     std::vector<ManifoldPoint>& points) {
    const Vec3A along = line.corners[1] - line.corners[0];
    const Vec3A level = along - normal * dot(along, normal);
    if (dot(level, level) < 0.5F * dot(along, along)) return;
    clip(incident, line.corners[0], level);
    clip(incident, line.corners[1], -level);
    for (const Vec3A& corner : incident.all()) {
        const Vec3A offset = corner - line.corners[0];
        const Vec3A apart = offset - along * (dot(offset, level) / dot(level, level));
        if (length(cross(apart, normal)) < 8 * slop) points.push_back({corner, normal, dot(apart, normal)});
    }
}

}  // namespace

float collide_convex(const Placed& a, const Placed& b, const Tolerances& tolerances, Vec3A& axis,
                     std::vector<ManifoldPoint>& points) {
    constexpr float square_on = 0.99999F;  // the cosine within which the normal is taken to be a face's own
    const auto sharpness = [](const Placed& shape) {  // how far a true corner stands out of the rounded one
        return shape.collider->kind() == ShapeKind::capsule ? 0 : 0.75F * shape.collider->rounding();
    };
    const float margin = sharpness(a) + sharpness(b);
    const ManifoldPoint nearest = closest_point(a, b, tolerances.window + margin, axis);
    axis = nearest.normal;
    if (nearest.gap > tolerances.window + margin) return nearest.gap - margin;

    Feature of_a = feature_toward(a, -nearest.normal);
    Feature of_b = feature_toward(b, nearest.normal);
    const bool a_is_reference = -dot(of_a.normal, nearest.normal) > dot(of_b.normal, nearest.normal);
    const Feature& reference = a_is_reference ? of_a : of_b;
    Feature& incident = a_is_reference ? of_b : of_a;
    Vec3A normal = a_is_reference ? -nearest.normal : nearest.normal;
    if (dot(normal, reference.normal) > square_on) normal = reference.normal;
    if (reference.count > 2) {
        overlap_polygon(incident, reference, normal, points);
    } else {
        overlap_segment(incident, reference, normal, tolerances.slop, points);
    }

    float least = nearest.gap + 2 * tolerances.slop;
    for (ManifoldPoint& point : points) {
        if (a_is_reference) point = point.mirrored();
        least = std::min(least, point.gap);
    }
    if (least > nearest.gap + tolerances.slop) points.push_back(nearest);
    std::erase_if(points, [&](const ManifoldPoint& point) { return point.gap > tolerances.window; });
    return std::min(least, nearest.gap);
}

float collide_with_plane(const Placed& a, const Placed& plane, float window,
                         std::vector<ManifoldPoint>& points) {
    const Vec3A normal = plane.axes[1];
    const Feature feature = feature_toward(a, -normal);
    float least = dot(a.origin - plane.origin, normal);
    for (const Vec3A& corner : feature.all()) {
        const float gap = dot(corner - plane.origin, normal);
        least = std::min(least, gap);
        if (gap <= window) points.push_back({corner, normal, gap});
    }
    return least;
}

}  // namespace tetrachord::physics
