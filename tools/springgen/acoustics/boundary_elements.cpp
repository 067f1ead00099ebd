// Boundary elements with linear pressure, in the formulation of Burton and Miller (1971), which has one
// solution at interior resonances and on walls far thinner than an element. The hypersingular operator W is
// Galerkin's, in Maue's form; the double layer K is collocated at the panels' centres:
//
//     (W + c (1/2 - K)) p = dp_in/dn + c p_in,    c = 1 - i k.
//
// That is the scattering of a plane wave by the body held still. By reciprocity a motion's far field is the
// integral of that p against its fluxes, so we solve the transposed system once for each motion, and its mesh
// need resolve only the sound. Kernels are split into Laplace's, integrated exactly and once, and a smooth
// rest, taken between centres. Lengths are in units of the radiator's radius.
#include "tools/springgen/acoustics/boundary_elements.hpp"

#include <Eigen/LU>
#include <complex>
#include <limits>

#include "formats/support/nearest_point.hpp"
#include "tools/geometry/triangle_tree.hpp"
#include "tools/parallel/parallel.hpp"
#include "tools/springgen/acoustics/panel.hpp"
#include "tools/springgen/acoustics/panel_pairs.hpp"
#include "tools/springgen/acoustics/phasor.hpp"
#include "tools/springgen/acoustics/remesh.hpp"

#ifdef TETRACHORD_OPENBLAS
extern "C" {
void openblas_set_num_threads(int threads);
// NOLINTNEXTLINE(readability-identifier-naming): LAPACK's name
void cgesv_(const int* size, const int* columns, std::complex<float>* matrix, const int* matrix_stride,
            int* pivots, std::complex<float>* sides, const int* sides_stride, int* status);
}
#endif

namespace tetrachord::springgen {
namespace {

using Complex = std::complex<float>;
using Eigen::MatrixXcf;

constexpr double edges_per_wavelength = 3.2;  // at which plates and bowls are within 1 dB of a finer mesh
constexpr double near_reaches = 2;            // beyond this, a panel is a point to within 1%

/// Where on the coarse mesh a vertex of the radiator lies.
struct Seat {
    Triangle corners;
    Vec3 weights;
};

/// The nearest point that faces the same way, which is not the nearest where a thin wall's sides cross.
std::vector<Seat> find_seats(const Radiator& radiator, const TriangleMesh& mesh) {
    const geometry::TriangleTree tree(mesh);
    const double slack = even_spacing(radiator.area, mesh.vertices.size()) / 2;
    std::vector<Seat> seats(radiator.mesh.vertices.size());
    for (std::size_t vertex = 0; vertex < seats.size(); ++vertex) {
        const DVec3& at = radiator.mesh.vertices[vertex];
        const DVec3 normal = unit_or_zero(radiator.vector_areas[vertex]);
        const DVec3 reach(tree.nearest(at).distance + slack);
        double least = std::numeric_limits<double>::infinity();
        tree.for_each_near({at - reach, at + reach}, [&](Index face) {
            const Triangle& t = mesh.triangles[face];
            const DMat3 corners(mesh.vertices[t[0]], mesh.vertices[t[1]], mesh.vertices[t[2]]);
            const DVec3 weights = nearest_weights(at, corners[0], corners[1], corners[2]);
            const double opposed = std::max(-dot(normal, unit_or_zero(vector_area(mesh.vertices, t))), 0.0);
            const double cost = distance(corners * weights, at) + slack * opposed;
            if (cost >= least) return;
            least = cost;
            seats[vertex] = {t, weights};
        });
    }
    return seats;
}

/// Overwrites `sides` with the solutions, and `matrix` with its factors.
void solve_in_place(MatrixXcf& matrix, MatrixXcf& sides) {
#ifdef TETRACHORD_OPENBLAS
    // The last bits of a threaded product depend on the number of cores.
    [[maybe_unused]] static const bool pinned = (openblas_set_num_threads(1), true);
    const auto size = static_cast<int>(sides.rows());
    const auto columns = static_cast<int>(sides.cols());
    std::vector<int> pivots(size);
    int status = 0;
    cgesv_(&size, &columns, matrix.data(), &size, pivots.data(), sides.data(), &size, &status);
    if (status != 0) sides.setConstant(std::numeric_limits<float>::quiet_NaN());
#else
    sides = Eigen::PartialPivLU<Eigen::Ref<MatrixXcf>>(matrix).solve(sides).eval();
#endif
}

Eigen::ArrayX3f components(const std::vector<DVec3>& vectors) {
    Eigen::ArrayX3f rows(vectors.size(), 3);
    for (int i = 0; i < rows.rows(); ++i) rows.row(i) = Eigen::Array3d::Map(&vectors[i].x).cast<float>();
    return rows;
}

}  // namespace

class BoundaryElements::System {
public:
    System(const Radiator& radiator, const TriangleMesh& mesh);

    [[nodiscard]] std::vector<FarField> far_fields(double wavenumber, std::span<const Motion> motions,
                                                   const Directions& directions) const;
    [[nodiscard]] DMat3 click_volume() const;

private:
    [[nodiscard]] int panel_count() const { return static_cast<int>(points_.size()); }
    [[nodiscard]] Eigen::VectorXf integrate_laplace(const std::vector<Panel>& panels, int test);
    [[nodiscard]] MatrixXcf transposed_matrix(float k) const;
    [[nodiscard]] MatrixXcf strengths(float k, std::span<const Motion> motions) const;

    double unit_;  // m
    int unknowns_;
    std::vector<Seat> seats_;
    std::vector<Motion> translations_;

    // For each panel.
    std::vector<PanelPoint> points_;
    std::vector<std::array<Vec4, 3>> moments_;  // the change in its hats for each unit of k^2

    // Laplace's kernels.
    std::vector<TestLanes> single_layer_;  // between panels, as PanelPairs has it
    Eigen::MatrixXf double_layer_;         // 1/2 - K, between vertices, a column for each test function
};

BoundaryElements::System::System(const Radiator& radiator, const TriangleMesh& mesh)
    : unit_(radiator.radius()),
      unknowns_(static_cast<int>(mesh.vertices.size())),
      seats_(find_seats(radiator, mesh)) {
    for (int axis = 0; axis < 3; ++axis) {
        translations_.emplace_back(radiator, std::vector(seats_.size(), DMat3(1)[axis]), 0);
    }
    std::vector<Panel> panels;
    for (const Triangle& t : mesh.triangles) {
        const Panel panel(
            {mesh.vertices[t[0]] / unit_, mesh.vertices[t[1]] / unit_, mesh.vertices[t[2]] / unit_});
        if (panel.area <= 1e-7 * square(panel.reach)) continue;
        panels.push_back(panel);
        PanelPoint& point =
            points_.emplace_back(PanelPoint{t, panel.centre, panel.normal, static_cast<float>(panel.area)});
        std::array<Vec4, 3>& moments = moments_.emplace_back();
        for (int corner = 0; corner < 3; ++corner) {
            point.hats[corner] = Vec4(cross(panel.normal, panel.gradients[corner]), 1.0 / 3);
            moments[corner] = Vec4(cross(panel.corners[corner] - panel.centre, panel.normal) / 12.0, 0);
        }
    }
    const int count = panel_count();
    single_layer_.resize((count + tests_at_once - 1) / tests_at_once * count);
    double_layer_.setZero(unknowns_, unknowns_);
    std::vector<Eigen::VectorXf> shares(count);
    parallel::for_ranges(count, 4 * tests_at_once, [&](std::size_t first, std::size_t end) {
        for (std::size_t i = first; i < end; ++i) shares[i] = integrate_laplace(panels, static_cast<int>(i));
    });
    for (int i = 0; i < count; ++i) {
        for (const Index vertex : points_[i].vertices) double_layer_.col(vertex) += shares[i];
    }
}

/// Fills in a test panel's share of the single layer, and returns what it adds to each corner's of the
/// double.
Eigen::VectorXf BoundaryElements::System::integrate_laplace(const std::vector<Panel>& panels, int test) {
    const Panel& here = panels[test];
    Eigen::VectorXd row = Eigen::VectorXd::Zero(unknowns_);
    for (int trial = 0; trial < panel_count(); ++trial) {
        const Panel& there = panels[trial];
        const DVec3 apart = here.centre - there.centre;
        const double r = length(apart);
        double single = 0;
        DVec3 hats(0);
        if (r > near_reaches * (here.reach + there.reach)) {
            const double inverse = 1 / r;
            single = there.area * inverse * (1 / (4 * pi));
            hats = DVec3(single * dot(apart, there.normal) * square(inverse) * (1.0 / 3));
        } else {
            for (const DVec3& corner : here.corners)
                single += there.single_layer((corner + here.centre) / 2.0) / 3;
            if (trial != test) hats = there.double_layer(here.centre);
        }
        single_layer_[test / tests_at_once * panels.size() + trial][test % tests_at_once] =
            static_cast<float>(single * here.area);
        for (int corner = 0; corner < 3; ++corner) row[points_[trial].vertices[corner]] -= hats[corner];
    }
    // The surface fills half the view from a point on it, unless coarsening has pushed that point through a
    // thin wall or into another part. There the equation is false, and W serves alone.
    const double filled = row.sum();
    PanelPoint& point = points_[test];
    point.exposed = std::abs(filled - 0.5) < 0.25 ? 1 : 0;
    for (const Index vertex : point.vertices) row[vertex] += (1 - filled) / 3;
    return (row * (point.exposed * here.area / 3)).cast<float>();
}

MatrixXcf BoundaryElements::System::transposed_matrix(float k) const {
    // W's two terms must cancel for sound that grazes a wall. Taking a hat at its mean upsets that, and the
    // wall would amplify; the hat's first moment restores it, and by parts it joins the curl.
    std::vector<PanelPoint> points = points_;
    for (std::size_t i = 0; i < points.size(); ++i) {
        for (int corner = 0; corner < 3; ++corner) points[i].hats[corner] += k * k * moments_[i][corner];
    }
    MatrixXcf matrix = double_layer_ * Complex(1, -k);
    add_panel_pairs({points, single_layer_, static_cast<std::size_t>(unknowns_), k}, matrix.data());
    return matrix;
}

/// The strength of the source on each panel (a row) that stands for each motion (a column).
MatrixXcf BoundaryElements::System::strengths(float k, std::span<const Motion> motions) const {
    MatrixXcf loads = MatrixXcf::Zero(unknowns_, std::ssize(motions));
    for (int motion = 0; motion < loads.cols(); ++motion) {
        for (std::size_t vertex = 0; vertex < seats_.size(); ++vertex) {
            const Vec3 shares = seats_[vertex].weights * static_cast<float>(motions[motion].fluxes[vertex]);
            for (int corner = 0; corner < 3; ++corner)
                loads(seats_[vertex].corners[corner], motion) += shares[corner];
        }
    }
    MatrixXcf matrix = transposed_matrix(k);
    solve_in_place(matrix, loads);
    MatrixXcf result(panel_count(), loads.cols());
    for (int panel = 0; panel < panel_count(); ++panel) {
        const Triangle& t = points_[panel].vertices;
        result.row(panel) = (loads.row(t[0]) + loads.row(t[1]) + loads.row(t[2])) * (points_[panel].area / 3);
    }
    return result;
}

std::vector<FarField> BoundaryElements::System::far_fields(double wavenumber, std::span<const Motion> motions,
                                                           const Directions& directions) const {
    const auto k = static_cast<float>(wavenumber * unit_);
    const MatrixXcf sources = strengths(k, motions);
    const Eigen::ArrayX3f units = components(directions.units);
    MatrixXcf waves(units.rows(), panel_count());  // dp_in/dn + c p_in
    for (int panel = 0; panel < panel_count(); ++panel) {
        const PanelPoint point = points_[panel];
        for (int node = 0; node < units.rows(); ++node) {
            const Vec3 d = Vec3(units(node, 0), units(node, 1), units(node, 2)) * -k;
            const float imag = dot(point.normal, d) - k * point.exposed;
            const auto [cosine, sine] = Phasor(dot(point.centre, d));
            float* parts = reinterpret_cast<float*>(&waves(node, panel));
            parts[0] = point.exposed * cosine - imag * sine;
            parts[1] = point.exposed * sine + imag * cosine;
        }
    }
    const MatrixXcf amplitudes = waves * sources;
    std::vector<FarField> fields(motions.size());
    for (int motion = 0; motion < amplitudes.cols(); ++motion) {
        for (const std::complex<double> amplitude : amplitudes.col(motion)) {
            fields[motion].push_back(std::norm(amplitude * (wavenumber / (4 * pi))));
        }
    }
    return fields;
}

DMat3 BoundaryElements::System::click_volume() const {
    const MatrixXcf sources = strengths(0, translations_);
    DMat3 volume(0);
    for (int panel = 0; panel < panel_count(); ++panel) {
        const DVec3 arm = points_[panel].normal + points_[panel].exposed * points_[panel].centre;
        for (int motion = 0; motion < 3; ++motion)
            volume[motion] += arm * (sources(panel, motion).real() * unit_);
    }
    return (volume + transpose(volume)) / 2.0;
}

BoundaryElements::BoundaryElements(const Radiator& radiator, const TriangleMesh& mesh)
    : system_(std::make_unique<System>(radiator, mesh)) {}

BoundaryElements::~BoundaryElements() = default;

std::vector<FarField> BoundaryElements::far_fields(double wavenumber, std::span<const Motion> motions,
                                                   const Directions& directions) const {
    return system_->far_fields(wavenumber, motions, directions);
}

DMat3 BoundaryElements::click_volume() const {
    return system_->click_volume();
}

double resolved_wavenumber(const TriangleMesh& mesh) {
    double sum = 0;
    for (const Triangle& t : mesh.triangles) {
        const double size = length(vector_area(mesh.vertices, t));
        for (std::size_t i = 0; i < 3; ++i) {
            sum += size * square(distance(mesh.vertices[t[i]], mesh.vertices[t[(i + 1) % 3]])) / 3;
        }
    }
    return 2 * pi / (edges_per_wavelength * std::sqrt(sum / area(mesh)));
}

}  // namespace tetrachord::springgen
