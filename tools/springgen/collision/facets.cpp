// Tells the edges that a modeller meant from those that only stand for a curve.
#include <algorithm>
#include <cmath>

#include "tools/springgen/collision/stages.hpp"

namespace tetrachord::springgen::collision {
namespace {

constexpr double crease_radians = 35 * pi / 180;  // a twelve-sided prism is round; a ten-sided one is not
constexpr double sharp_rim_radians = 20 * pi / 180;
constexpr double largest_bulge = 0.012;  // of the diagonal: rounding may not change the shape by more

/// Joins the sides of edges that have exactly two, running opposite ways.
void find_twins(Facets& facets) {
    std::vector<std::pair<Edge, Index>> edges;
    for (Index side = 0; side < 3 * facets.mesh.triangles.size(); ++side) {
        const Index from = facets.vertex(next(side));
        const Index to = facets.vertex(next(next(side)));
        edges.push_back({{std::min(from, to), std::max(from, to)}, side});
        facets.sides.push_back({.twin = side});
    }
    std::ranges::sort(edges);
    for (std::size_t first = 0, end = 0; first < edges.size(); first = end) {
        while (end < edges.size() && edges[end].first == edges[first].first) ++end;
        const Index a = edges[first].second;
        const Index b = edges[end - 1].second;
        if (end - first != 2 || facets.vertex(next(a)) == facets.vertex(next(b))) continue;
        facets.sides[a].twin = b;
        facets.sides[b].twin = a;
    }
}

void flood_flats(Facets& facets) {
    constexpr double same_flat =
        1 - 2e-6;  // the cosine of 2 milliradians, which six decimals in a file allow
    const auto count = static_cast<Index>(facets.mesh.triangles.size());
    facets.facets.assign(count, count);
    facets.facet_areas.assign(count, 0);
    std::vector<Index> waiting;
    for (Index seed = 0; seed < count; ++seed) {
        for (waiting = {seed}; !waiting.empty();) {
            const Index t = waiting.back();
            waiting.pop_back();
            if (facets.facets[t] != count || dot(facets.normals[t], facets.normals[seed]) < same_flat)
                continue;
            facets.facets[t] = seed;
            const DVec3& a = facets.position(3 * t);
            facets.facet_areas[seed] +=
                length(cross(facets.position(3 * t + 1) - a, facets.position(3 * t + 2) - a)) / 2;
            for (Index side = 3 * t; side < 3 * t + 3; ++side) waiting.push_back(facets.sides[side].twin / 3);
        }
    }
}

void classify(Facets& facets, Index side) {
    const Index twin = facets.sides[side].twin;
    const DVec3 edge = facets.position(next(next(side))) - facets.position(next(side));
    const DVec3& here = facets.normals[side / 3];
    const DVec3& there = facets.normals[twin / 3];
    const double angle = angle_between(here, there);
    const double smaller = std::min(facets.facet_area(side / 3), facets.facet_area(twin / 3));
    const double larger = std::max(facets.facet_area(side / 3), facets.facet_area(twin / 3));

    Seam seam = Seam::smooth;
    if (!facets.is_gentle(angle, std::min(smaller / length(edge), std::sqrt(smaller)))) {
        seam = Seam::sharp;
    } else if (larger > dominance * smaller && larger > square(0.05 * facets.diagonal)) {
        seam = angle > sharp_rim_radians ? Seam::sharp : Seam::rim;
    }
    const bool convex = dot(cross(here, there), edge) > 0;
    facets.sides[side] = {twin, seam, convex};
    facets.sides[twin] = {side, seam, convex};
}

}  // namespace

double angle_between(const DVec3& a, const DVec3& b) {
    return std::atan2(length(cross(a, b)), dot(a, b));
}

bool Facets::is_gentle(double radians, double width) const {
    return radians < crease_radians && width * radians / 8 < largest_bulge * diagonal;
}

Facets read_facets(TriangleMesh mesh) {
    Facets facets{std::move(mesh)};
    facets.diagonal = length(DAabb::around(facets.mesh.vertices).size());
    for (Index corner = 0; corner < 3 * facets.mesh.triangles.size(); corner += 3) {
        const DVec3& a = facets.position(corner);
        facets.normals.push_back(
            normalize(cross(facets.position(corner + 1) - a, facets.position(corner + 2) - a)));
    }
    find_twins(facets);
    flood_flats(facets);
    for (Index side = 0; side < facets.sides.size(); ++side) {
        if (facets.sides[side].twin > side) classify(facets, side);
    }
    return facets;
}

}  // namespace tetrachord::springgen::collision
