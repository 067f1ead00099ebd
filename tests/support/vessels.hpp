// Round hollow things, as surfaces of revolution about y.
#pragma once

#include <cmath>

#include "formats/tet_mesh.hpp"

namespace tetrachord::test {

/// The section of a wall, anticlockwise: each point's radius and height, in m.
using Outline = std::vector<glm::dvec2>;

/// Each outline gives a closed surface. An outline that runs clockwise is a cavity.
inline TriangleMesh lathe(const std::vector<Outline>& outlines, Index around = 48) {
    TriangleMesh mesh;
    for (const Outline& outline : outlines) {
        std::vector<Index> firsts;
        for (const glm::dvec2& point : outline) {
            firsts.push_back(static_cast<Index>(mesh.vertices.size()));
            for (Index i = 0; i < (point.x > 0 ? around : 1); ++i) {
                const double angle = 2 * pi * i / around;
                mesh.vertices.emplace_back(point.x * std::cos(angle), point.y, point.x * std::sin(angle));
            }
        }
        const auto at = [&](std::size_t ring, Index i) {
            return firsts[ring] + (outline[ring].x > 0 ? i % around : 0);
        };
        for (std::size_t ring = 0; ring < outline.size(); ++ring) {
            const std::size_t next = (ring + 1) % outline.size();
            for (Index i = 0; i < around; ++i) {
                if (outline[next].x > 0)
                    mesh.triangles.push_back({at(ring, i), at(next, i), at(next, i + 1)});
                if (outline[ring].x > 0)
                    mesh.triangles.push_back({at(ring, i), at(next, i + 1), at(ring, i + 1)});
            }
        }
    }
    return mesh;
}

/// Part of a circle about the origin, between two latitudes.
inline Outline arc(double radius, double from, double to, int steps = 24) {
    Outline points;
    for (int i = 0; i <= steps; ++i) {
        const double angle = std::lerp(from, to, static_cast<double>(i) / steps);
        points.emplace_back(std::cos(angle) > 1e-9 ? radius * std::cos(angle) : 0, radius * std::sin(angle));
    }
    return points;
}

/// A straight glass, whose floor is at y = 0.
inline Outline cup_outline(double bore_radius, double depth, double wall) {
    const double outer = bore_radius + wall;
    return {{0, -wall}, {outer, -wall}, {outer, depth}, {bore_radius, depth}, {bore_radius, 0}, {0, 0}};
}

/// A ball of air about the origin, with a straight neck above it.
inline Outline flask_outline(double radius, double neck_radius, double neck_length, double wall,
                             int steps = 24) {
    const double top = std::sqrt(square(radius) - square(neck_radius)) + neck_length;
    Outline points = arc(radius + wall, -pi / 2, std::acos((neck_radius + wall) / (radius + wall)), steps);
    points.insert(points.end(), {{neck_radius + wall, top}, {neck_radius, top}});
    for (const glm::dvec2& point : arc(radius, std::acos(neck_radius / radius), -pi / 2, steps))
        points.push_back(point);
    return points;
}

}  // namespace tetrachord::test
