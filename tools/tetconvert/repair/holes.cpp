#include "tools/tetconvert/repair/holes.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "tools/geometry/polygon.hpp"

namespace tetrachord::convert {
namespace {

// Areas here are shares of the component's.
constexpr std::size_t few_edges = 8;
constexpr double largest_ragged_hole = 0.45;
constexpr double most_small_holes = 0.03;  // more than this is a grille
constexpr double least_flatness = 0.9;     // of an opening that was meant

Hole span_hole(std::span<const DVec3> points, std::vector<Index> ring) {
    Hole hole{std::move(ring)};
    std::vector<DVec3> places(hole.ring.size());
    std::ranges::transform(hole.ring, places.begin(), [&](Index point) { return points[point]; });
    DVec3 seen(0);
    for (const auto& [a, b, c] : geometry::span_ring(places)) {
        hole.cap.push_back({{hole.ring[a], hole.ring[b], hole.ring[c]}, 0});
        seen += vector_area(points, hole.cap.back().corners);
        hole.area += length(vector_area(points, hole.cap.back().corners));
    }
    hole.flatness = hole.area > 0 ? length(seen) / hole.area : 1;
    return hole;
}

}  // namespace

std::vector<Hole> find_holes(std::span<const DVec3> points, const Component& component) {
    // As many border edges enter each vertex as leave it, so a walk can end only where it has been before.
    std::multimap<Index, Index> steps;
    for (const auto& [from, to] : component.border) steps.emplace(to, from);
    std::vector<Hole> holes;
    std::vector<Index> path;
    std::unordered_map<Index, std::size_t> places;
    while (!steps.empty()) {
        const auto step = path.empty() ? steps.begin() : steps.lower_bound(path.back());
        if (path.empty() || step == steps.end() || step->first != path.back()) {
            path.assign(1, steps.begin()->first);
            places = {{path[0], 0}};
            continue;
        }
        const Index next = step->second;
        steps.erase(step);
        const auto [place, fresh] = places.emplace(next, path.size());
        if (fresh) {
            path.push_back(next);
            continue;
        }
        const std::size_t start = place->second;
        holes.push_back(span_hole(points, {path.begin() + static_cast<std::ptrdiff_t>(start), path.end()}));
        for (; path.size() > start + 1; path.pop_back()) places.erase(path.back());
    }
    return holes;
}

void keep_lost_faces(std::vector<Hole>& holes, double component_area) {
    double small_area = 0;
    for (const Hole& hole : holes) {
        const bool small = hole.ring.size() > 3 && hole.ring.size() <= few_edges &&
                           hole.area < most_small_holes * component_area;
        small_area += small ? hole.area : 0;
    }
    std::erase_if(holes, [&](const Hole& hole) {
        if (hole.ring.size() > few_edges || hole.area > largest_ragged_hole * component_area) return true;
        const bool ragged = hole.ring.size() == 3 || hole.flatness < least_flatness;
        return !ragged && std::max(small_area, hole.area) >= most_small_holes * component_area;
    });
}

}  // namespace tetrachord::convert
