// A body's modes of vibration. Mode i obeys  q'' + 2 d q' + omega^2 q = shape_i(x) . force(x),  and moves the
// surface by q shape_i. Shapes are mass-normalised, so their unit is 1/sqrt(kg).
#pragma once

#include <string>
#include <vector>

#include "formats/blends.hpp"
#include "formats/checks.hpp"

namespace tetrachord {

/// The solid's boundary at a modest resolution: where impacts land and where sound leaves.
struct Surface {
    std::vector<Vec3> positions;    // m, local
    std::vector<Vec3> normals;      // unit, outward
    std::vector<float> curvatures;  // 1/m, mean curvature; positive where convex
    std::vector<Triangle> triangles;

    [[nodiscard]] bool empty() const { return triangles.empty(); }
    [[nodiscard]] Fault fault() const;

    static void fields(auto& self, auto& visit) {
        visit(self.positions, self.normals, self.curvatures, self.triangles);
    }
};

/// A region that is held still: the points within `radius` of a box.
struct Clamp {
    DVec3 lower{0};  // m, local
    DVec3 upper{0};
    double radius = 0;  // m

    /// In metres; negative inside.
    [[nodiscard]] double distance(const DVec3& point_local) const;

    static void fields(auto& self, auto& visit) { visit(self.lower, self.upper, self.radius); }
};

/// What the modes and springs were solved for, so that a change of size, density or stiffness needs no new
/// solve.
struct Solved {
    std::string recipe;         // all else that they depend on
    double size = 0;            // m, the longest side
    double young = 0;           // Pa
    double density = 0;         // kg/m^3
    double complete_to_hz = 0;  // no mode below this is missing

    static void fields(auto& self, auto& visit) {
        visit(self.recipe, self.size, self.young, self.density, self.complete_to_hz);
    }
};

/// Every solved elastic mode, in ascending order.
struct Modes {
    std::string model;  // fem, springs, shell or particles
    std::vector<double> frequencies_hz;

    // Shapes at the Surface's vertices, as shapes[(3 vertex + axis) count + mode] * shape_scales[mode].
    // One vertex's modes lie together, as an impact reads them. With `blends`, these are rows and not
    // vertices.
    std::vector<std::int16_t> shapes;
    std::vector<float> shape_scales;

    std::vector<Clamp> clamps;  // none for a body that hangs free
    DVec3 grain{0};             // unit, local; zero for none
    Solved solved;

    double error_estimate = 0;          // relative; the worst of the ten lowest frequencies
    std::vector<float> errors;          // the same for each; empty if the model gives no estimate
    std::vector<std::string> warnings;  // sentences

    Blends blends;  // only in a small asset; a chunk of its own

    [[nodiscard]] std::size_t count() const { return frequencies_hz.size(); }
    [[nodiscard]] Vec3 shape(std::size_t mode, std::size_t vertex) const {
        const auto in_row = [&](std::size_t row) {
            const std::size_t at = 3 * row * count() + mode;
            return Vec3(shapes[at], shapes[at + count()], shapes[at + 2 * count()]);
        };
        if (blends.empty()) return in_row(vertex) * shape_scales[mode];
        Vec3 sum(0);
        for (const Blends::Term term : blends.of_vertices[vertex])
            sum += Blends::weight(term) * in_row(Blends::row(term));
        return sum * shape_scales[mode];
    }
    /// Quantises and stores `by_mode[mode][vertex]`, one shape for each frequency.
    void set_shapes(const std::vector<std::vector<Vec3>>& by_mode);

    [[nodiscard]] bool empty() const { return model.empty(); }
    [[nodiscard]] Fault fault(const Surface& surface) const;

    static void fields(auto& self, auto& visit) {
        visit(self.model, self.frequencies_hz, self.shapes, self.shape_scales, self.clamps, self.grain,
              self.solved, self.error_estimate, self.errors, self.warnings);
    }
};

}  // namespace tetrachord
