#include "tools/geometry/triangle_tree.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "formats/support/nearest_point.hpp"

namespace tetrachord::geometry {
namespace {

constexpr Index leaf_size = 4;
constexpr double far_ratio = 1.25;  // a node counts as a dipole beyond this many of its diagonals

/// Van Oosterom and Strackee's formula.
double solid_angle(const DVec3& a, const DVec3& b, const DVec3& c) {
    const double la = length(a);
    const double lb = length(b);
    const double lc = length(c);
    return 2 *
           std::atan2(dot(a, cross(b, c)), la * lb * lc + dot(a, b) * lc + dot(b, c) * la + dot(c, a) * lb);
}

class Ray {
public:
    Ray(const DVec3& from, const DVec3& direction)
        : from_(from), direction_(direction), inverse_(1.0 / direction) {}

    [[nodiscard]] bool meets(const DAabb& box, double far) const {
        double near = 0;
        for (int axis = 0; axis < 3; ++axis) {
            const double low = box.lower[axis] - from_[axis];
            const double high = box.upper[axis] - from_[axis];
            if (direction_[axis] == 0) {
                if (low > 0 || high < 0) return false;
                continue;
            }
            near = std::max(near, std::min(low * inverse_[axis], high * inverse_[axis]));
            far = std::min(far, std::max(low * inverse_[axis], high * inverse_[axis]));
        }
        return near <= far * (1 + 1e-12);
    }

    /// The barycentric weights and the distance at which it meets a triangle's plane; 0 if it never does.
    [[nodiscard]] std::pair<DVec3, double> crossing(const std::array<DVec3, 3>& corners) const {
        const auto& [a, b, c] = corners;
        const DVec3 p = cross(direction_, c - a);
        const DVec3 q = cross(from_ - a, b - a);
        const double determinant = dot(b - a, p);
        if (determinant == 0) return {};
        const DVec3 uvt = DVec3(dot(from_ - a, p), dot(direction_, q), dot(c - a, q)) * (1 / determinant);
        return {{1 - uvt.x - uvt.y, uvt.x, uvt.y}, uvt.z};
    }

private:
    DVec3 from_;
    DVec3 direction_;
    DVec3 inverse_;
};

}  // namespace

void TriangleTree::Dipole::add(const Dipole& other) {
    area += other.area;
    vector_area += other.vector_area;
    centre = area > 0 ? mix(centre, other.centre, other.area / area) : other.centre;
}

TriangleTree::TriangleTree(const TriangleMesh& mesh) {
    std::vector<DVec3> centres;
    centres.reserve(mesh.triangles.size());
    for (const auto& [a, b, c] : mesh.triangles)
        centres.push_back(mesh.vertices[a] + mesh.vertices[b] + mesh.vertices[c]);
    TreeShape tree = split_at_medians(centres, leaf_size);
    links_ = std::move(tree.links);
    faces_.reserve(centres.size());
    for (const Index triangle : tree.order) {
        const auto& [a, b, c] = mesh.triangles[triangle];
        faces_.push_back({{mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]}, triangle});
    }
    boxes_ = fit_boxes(links_, [&](Index face) { return DAabb::around(faces_[face].corners); });
    dipoles_.resize(links_.size());
    for (std::size_t at = links_.size(); at-- > 0;) {
        const auto [first, count] = links_[at];
        if (count == 0) (dipoles_[at] = dipoles_[at + 1]).add(dipoles_[first]);
        for (Index face = first; face < first + count; ++face) {
            const auto& [a, b, c] = faces_[face].corners;
            const DVec3 vector_area = cross(b - a, c - a) / 2.0;
            dipoles_[at].add({(a + b + c) / 3.0, vector_area, length(vector_area)});
        }
    }
}

void TriangleTree::walk(auto&& enter, auto&& visit) const {
    walk_tree(links_, enter, [&](Index face) { visit(faces_[face]); });
}

Hit TriangleTree::nearest(const DVec3& point, double within) const {
    Hit hit;
    double best = within * within;
    std::array<std::pair<double, Index>, max_tree_depth + 1> stack;
    stack[0] = {0, 0};
    for (std::size_t depth = links_.empty() ? 0 : 1; depth > 0;) {
        const auto [bound, at] = stack[--depth];
        if (bound >= best) continue;
        const auto [first, count] = links_[at];
        if (count == 0) {  // the nearer child first, so that the other is usually skipped
            for (const Index child : {at + 1, first})
                stack[depth++] = {boxes_[child].distance_squared(point), child};
            if (stack[depth - 2].first < stack[depth - 1].first)
                std::swap(stack[depth - 2], stack[depth - 1]);
            continue;
        }
        for (const Face& face : std::span(faces_).subspan(first, count)) {
            const auto& [a, b, c] = face.corners;
            const DVec3 weights = nearest_weights(point, a, b, c);
            const DVec3 on = weights.x * a + weights.y * b + weights.z * c;
            if (const double squared = dot(point - on, point - on); squared < best) {
                best = squared;
                hit = {face.triangle, on, weights, std::sqrt(squared)};
            }
        }
    }
    return hit;
}

std::optional<Hit> TriangleTree::cast(const DVec3& from, const DVec3& direction) const {
    constexpr double overlap = 1e-12;  // so that no ray slips between two triangles
    const Ray ray(from, direction);
    Hit hit;
    walk([&](Index node) { return ray.meets(boxes_[node], hit.distance); },
         [&](const Face& face) {
             const auto [weights, t] = ray.crossing(face.corners);
             if (t > 0 && t < hit.distance && all(greaterThanEqual(weights, DVec3(-overlap)))) {
                 hit = {face.triangle, from + t * direction, weights, t};
             }
         });
    return std::isfinite(hit.distance) ? std::optional(hit) : std::nullopt;
}

void TriangleTree::for_each_crossing(const DVec3& from, const DVec3& direction,
                                     const std::function<void(Index, bool)>& visit) const {
    const Ray ray(from, direction);
    walk([&](Index node) { return ray.meets(boxes_[node], std::numeric_limits<double>::infinity()); },
         [&](const Face& face) {
             const auto [weights, t] = ray.crossing(face.corners);
             if (!(t > 0) || !all(greaterThanEqual(weights, DVec3(0)))) return;
             const auto& [a, b, c] = face.corners;
             visit(face.triangle, dot(cross(b - a, c - a), direction) > 0);
         });
}

double TriangleTree::winding_number(const DVec3& point) const {
    double angle = 0;
    walk(
        [&](Index node) {
            const DVec3 offset = dipoles_[node].centre - point;
            const double squared = dot(offset, offset);
            if (squared <= square(far_ratio) * dot(boxes_[node].size(), boxes_[node].size())) return true;
            angle += dot(offset, dipoles_[node].vector_area) / (squared * std::sqrt(squared));
            return false;
        },
        [&](const Face& face) {
            angle += solid_angle(face.corners[0] - point, face.corners[1] - point, face.corners[2] - point);
        });
    return angle / (4 * pi);
}

void TriangleTree::for_each_near(const DAabb& box, const std::function<void(Index)>& visit) const {
    walk([&](Index node) { return boxes_[node].overlaps(box); },
         [&](const Face& face) {
             if (DAabb::around(face.corners).overlaps(box)) visit(face.triangle);
         });
}

}  // namespace tetrachord::geometry
