#include "tools/tetconvert/wall/soundings.hpp"

#include <algorithm>
#include <cmath>

#include "tools/geometry/topology.hpp"

namespace tetrachord::convert {
namespace {

constexpr double sounding_rays = 6000;  // shared among the faces by area, on top of one each
constexpr int most_face_rays = 15;
constexpr double opposed_cosine = -0.5;
constexpr double ray_clearance = 1e-8;
constexpr int chord_directions = 4;

/// A square rod's width is 1 to 1.1 depths, and a mortar's wall has over 2.5.
constexpr double least_wall_width = 1.6;
constexpr double most_rim_width = 0.4;

double shortest_chord(const geometry::TriangleTree& tree, const DVec3& middle, const DVec3& a,
                      const DVec3& b) {
    double shortest = std::numeric_limits<double>::infinity();
    for (int turn = 0; turn < chord_directions; ++turn) {
        const double angle = pi * (turn + 0.1) / chord_directions;
        const DVec3 along = std::cos(angle) * a + std::sin(angle) * b;
        const auto reach = [&](const DVec3& way) {
            return tree.cast(middle, way).value_or(geometry::Hit{.distance = 0}).distance;
        };
        shortest = std::min(shortest, reach(along) + reach(-along));
    }
    return shortest;
}

void sound_face(const TriangleMesh& mesh, const geometry::TriangleTree& tree, Index face, int rays,
                std::vector<Sounding>& soundings) {
    Sounding& own = soundings[face];
    const auto& [a, b, c] = mesh.triangles[face];
    const DVec3 u = mesh.vertices[b] - mesh.vertices[a];
    const DVec3 v = mesh.vertices[c] - mesh.vertices[a];
    std::vector<std::pair<double, DVec3>> depths;  // and the middle of each
    for (int ray = 0; ray < rays; ++ray) {
        // An additive recurrence, from near the centroid.
        glm::dvec2 at = fract(glm::dvec2(0.331, 0.337) + glm::dvec2(0.7548777, 0.5698403) * (ray + 0.0));
        if (at.x + at.y > 1) at = 1.0 - at;
        const DVec3 from = mesh.vertices[a] + at.x * u + at.y * v - ray_clearance * own.normal;
        const std::optional<geometry::Hit> hit = tree.cast(from, -own.normal);
        if (!hit) continue;
        const bool opposed = dot(own.normal, soundings[hit->triangle].normal) < opposed_cosine;
        own.opposites.push_back(opposed ? hit->triangle : none);
        depths.emplace_back(hit->distance, (from + hit->point) / 2.0);
    }
    if (depths.empty()) return;
    std::ranges::stable_sort(depths, {}, [](const auto& ray) { return ray.first; });
    const auto& [depth, middle] = depths[(depths.size() - 1) / 2];
    own.depth = depth;
    own.width = shortest_chord(tree, middle, normalize(u), cross(own.normal, normalize(u)));
}

}  // namespace

bool Sounding::on_wall() const {
    return width > least_wall_width * depth && share([](Index) { return true; }) >= 0.5;
}

bool Sounding::edge_on() const {
    return width < most_rim_width * depth;
}

double Sounding::share(const std::function<bool(Index face)>& test) const {
    const auto passed =
        std::ranges::count_if(opposites, [&](Index face) { return face != none && test(face); });
    return static_cast<double>(passed) / static_cast<double>(std::max<std::size_t>(opposites.size(), 1));
}

std::vector<Sounding> take_soundings(const TriangleMesh& boundary) {
    std::vector<Sounding> soundings;
    for (const Triangle& triangle : boundary.triangles) {
        const DVec3 normal = vector_area(boundary.vertices, triangle);
        const double size = length(normal);
        soundings.push_back({.normal = size > 0 ? normal / size : normal, .area = size});
    }
    const geometry::TriangleTree tree(boundary);
    const double area_per_ray = area(boundary) / sounding_rays;
    for (Index face = 0; face < soundings.size(); ++face) {
        const double more = std::min<double>(soundings[face].area / area_per_ray, most_face_rays - 1);
        if (more > 0) sound_face(boundary, tree, face, 1 + static_cast<int>(more), soundings);
    }
    return soundings;
}

}  // namespace tetrachord::convert
