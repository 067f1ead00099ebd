// What the physics needs of a cooked shape: a smooth signed distance field, and points with which the shape
// probes other fields. All of it is in metres, in local space.
#pragma once

#include <vector>

#include "formats/checks.hpp"
#include "formats/support/tree.hpp"

namespace tetrachord {

/// Where a point lies with respect to a surface.
struct Distance {
    float distance = 0;    // m; negative inside
    Vec3 normal{0, 1, 0};  // unit, outward
};

using BoxNode = Aabb;  // as release 0.1.0 named it

/// The surface as curved triangles. It keeps walls of any thinness and edges that are meant to be sharp, and
/// rounds off the facets that only stand for a curve.
struct Skin {
    struct Curve {
        using value_type = float;

        std::array<Vec3, 3> normals;  // at the corners
        std::array<Vec3, 3> bulges;   // how far the middle of the edge opposite each corner is displaced
    };

    std::vector<Vec3> vertices;
    std::vector<Triangle> triangles;
    std::vector<Curve> curves;        // one for each triangle
    std::vector<std::uint8_t> sharp;  // likewise; bit i: the edge opposite corner i; bit 3 + i: corner i
    std::vector<Aabb> boxes;          // a tree over the flat triangles
    std::vector<TreeLink> links;

    static void fields(auto& self, auto& visit) {
        visit(self.vertices, self.triangles, self.curves, self.sharp, self.boxes, self.links);
    }
};

/// The skin's distance and normal on a regular grid, x fastest. It answers wherever the field is smooth.
struct DistanceGrid {
    static constexpr float normal_unit = 32767;
    using Heading = std::array<std::int16_t, 4>;  // the normal in `normal_unit`s, then a hint

    Vec3 origin{0};
    float cell = 0;
    std::array<Index, 3> size{};  // nodes along each axis
    std::vector<float> distances;
    // The hint is the nearest triangle t, or -1 - t if the cell above this node is too rough to interpolate.
    std::vector<Heading> headings;

    static void fields(auto& self, auto& visit) {
        visit(self.origin, self.cell, self.size, self.distances, self.headings);
    }
};

/// A point of the surface, and the piece around it over which it may slide to find the true contact:
/// point + the sum over i of (s_i along[i] + s_i^2 bend[i]), for s_i from -1 to 1. A point on a sharp edge
/// has one such direction, and a corner has none.
struct Probe {
    using value_type = float;

    Vec3 point{0};
    Vec3 normal{0, 1, 0};
    std::array<Vec3, 2> along{Vec3(0), Vec3(0)};
    std::array<Vec3, 2> bend{Vec3(0), Vec3(0)};
};

struct ProbeTree {
    std::vector<Probe> probes;
    std::vector<Vec4> balls;  // centre and radius of each node, around its probes' points
    std::vector<TreeLink> links;
    float spacing = 0;  // between neighbouring probes, at most
    float sag = 0;      // how far the surface can stand out beyond its probes

    static void fields(auto& self, auto& visit) {
        visit(self.probes, self.balls, self.links, self.spacing, self.sag);
    }
};

struct Collision {
    Skin skin;
    DistanceGrid grid;
    ProbeTree probes;

    [[nodiscard]] bool empty() const { return skin.triangles.empty(); }
    [[nodiscard]] Fault fault() const;

    static void fields(auto& self, auto& visit) { visit(self.skin, self.grid, self.probes); }
};

}  // namespace tetrachord
