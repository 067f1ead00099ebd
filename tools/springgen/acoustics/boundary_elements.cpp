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
#include "tools/springgen/acoustics/panel.hpp"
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
using Eigen::ArrayXf;
using Eigen::MatrixXcf;
using Hats = Eigen::Matrix<float, 4, 3>;  // for each corner of a panel, its hat's surface curl, then its mean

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

/// Sines and cosines together, to 1e-4, from the series for half the angle. Eigen's own are slower.
struct Phasors {
    ArrayXf cosine;
    ArrayXf sine;

    explicit Phasors(const ArrayXf& angles) : cosine(angles.size()), sine(angles.size()) {
        for (Eigen::Index i = 0; i < angles.size(); ++i) {
            const float turns = angles[i] * static_cast<float>(0.5 / pi);
            const auto whole = static_cast<int>(turns + std::copysign(0.5F, turns));
            const float x = (turns - static_cast<float>(whole)) * static_cast<float>(pi);
            const float y = x * x;
            const float s =
                x * (1 - y * (1.0F / 6 - y * (1.0F / 120 - y * (1.0F / 5040 - y * (1.0F / 362880)))));
            const float c = 1 - y * (0.5F - y * (1.0F / 24 - y * (1.0F / 720 - y * (1.0F / 40320))));
            cosine[i] = 1 - 2 * s * s;
            sine[i] = 2 * s * c;
        }
    }
};

Eigen::RowVector3f row_of(const DVec3& v) {
    return Eigen::RowVector3d(v.x, v.y, v.z).cast<float>();
}

}  // namespace

class BoundaryElements::System {
public:
    System(const Radiator& radiator, const TriangleMesh& mesh);

    [[nodiscard]] std::vector<FarField> far_fields(double wavenumber, std::span<const Motion> motions,
                                                   const Directions& directions) const;
    [[nodiscard]] DMat3 click_volume() const;

private:
    [[nodiscard]] int panel_count() const { return static_cast<int>(triangles_.size()); }
    void integrate_laplace(const std::vector<Panel>& panels, int test);
    [[nodiscard]] MatrixXcf transposed_matrix(float k) const;
    [[nodiscard]] MatrixXcf strengths(float k, std::span<const Motion> motions) const;

    double unit_;  // m
    int unknowns_;
    std::vector<Seat> seats_;
    std::vector<Motion> translations_;

    // For each panel.
    std::vector<Triangle> triangles_;
    Eigen::ArrayX3f centres_;
    Eigen::ArrayX3f normals_;
    ArrayXf areas_;
    ArrayXf exposed_;  // 1 where c applies, else 0
    std::vector<Hats> curls_;
    std::vector<Hats> moments_;  // the change in curls_ for each unit of k^2

    // Laplace's kernels, a column for each test function.
    Eigen::ArrayXXf single_layer_;  // between panels
    Eigen::MatrixXf double_layer_;  // 1/2 - K, between vertices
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
        triangles_.push_back(t);
    }
    const int count = panel_count();
    centres_.resize(count, 3);
    normals_.resize(count, 3);
    areas_.resize(count);
    exposed_.resize(count);
    curls_.resize(count);
    moments_.resize(count);
    single_layer_.resize(count, count);
    double_layer_.setZero(unknowns_, unknowns_);
    for (int i = 0; i < count; ++i) {
        const Panel& panel = panels[i];
        centres_.row(i) = row_of(panel.centre);
        normals_.row(i) = row_of(panel.normal);
        areas_[i] = static_cast<float>(panel.area);
        for (int corner = 0; corner < 3; ++corner) {
            const Vec3 curl = cross(panel.normal, panel.gradients[corner]);
            curls_[i].col(corner) << curl.x, curl.y, curl.z, 1.0F / 3;
            const Vec3 moment = cross(panel.corners[corner] - panel.centre, panel.normal) / 12.0;
            moments_[i].col(corner) << moment.x, moment.y, moment.z, 0;
        }
        integrate_laplace(panels, i);
    }
}

void BoundaryElements::System::integrate_laplace(const std::vector<Panel>& panels, int test) {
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
        single_layer_(trial, test) = static_cast<float>(single * here.area);
        for (int corner = 0; corner < 3; ++corner) row[triangles_[trial][corner]] -= hats[corner];
    }
    // The surface fills half the view from a point on it, unless coarsening has pushed that point through a
    // thin wall or into another part. There the equation is false, and W serves alone.
    const double filled = row.sum();
    exposed_[test] = std::abs(filled - 0.5) < 0.25 ? 1 : 0;
    for (const Index vertex : triangles_[test]) row[vertex] += (1 - filled) / 3;
    const Eigen::VectorXf share = (row * (exposed_[test] * here.area / 3)).cast<float>();
    for (const Index vertex : triangles_[test]) double_layer_.col(vertex) += share;
}

MatrixXcf BoundaryElements::System::transposed_matrix(float k) const {
    const int count = panel_count();
    MatrixXcf matrix = double_layer_ * Complex(1, -k);
    Eigen::Map<Eigen::MatrixXf> parts(reinterpret_cast<float*>(matrix.data()), 2 * unknowns_, unknowns_);
    Eigen::Array<float, Eigen::Dynamic, 4> kernels(count, 4);
    Eigen::Matrix4Xf sums(4, 2 * unknowns_);
    Eigen::MatrixX4f by_row(2 * unknowns_, 4);
    // W's two terms must cancel for sound that grazes a wall. Taking a hat at its mean upsets that, and the
    // wall would amplify; the hat's first moment restores it, and by parts it joins the curl.
    std::vector<Hats> curls(count);
    for (int i = 0; i < count; ++i) curls[i] = curls_[i] + k * k * moments_[i];
    const auto along = [](const Eigen::ArrayX3f& a, const auto& b) {
        return a.col(0) * b[0] + a.col(1) * b[1] + a.col(2) * b[2];
    };
    for (int test = 0; test < count; ++test) {
        const Eigen::ArrayX3f apart = centres_.rowwise() - centres_.row(test);
        const ArrayXf r =
            (apart.col(0).square() + apart.col(1).square() + apart.col(2).square() + 1e-10F).sqrt();
        const auto [cosine, sine] = Phasors(k * r);
        const ArrayXf weight = areas_ * static_cast<float>(areas_[test] / (4 * pi)) / r;
        const ArrayXf facing = -k * k * along(normals_, normals_.row(test));
        const ArrayXf slope = (apart.col(0) * normals_.col(0) + apart.col(1) * normals_.col(1) +
                               apart.col(2) * normals_.col(2)) *
                              weight * -exposed_[test] / r.square();
        const ArrayXf dipole_real = slope * (1 - cosine - k * r * sine);
        const ArrayXf dipole_imag = slope * (k * r * cosine - sine);

        // The kernel that the curls meet, and the one that the hats' means meet; real, then imaginary.
        kernels.col(0) = single_layer_.col(test) + weight * (cosine - 1);
        kernels.col(1) = weight * sine;
        kernels.col(2) = facing * kernels.col(0) + dipole_real + k * dipole_imag;
        kernels.col(3) = facing * kernels.col(1) + dipole_imag - k * dipole_real;

        sums.setZero();
        for (int trial = 0; trial < count; ++trial) {
            const auto at = kernels.row(trial);
            const Eigen::Vector4f real(at[0], at[0], at[0], at[2]);
            const Eigen::Vector4f imag(at[1], at[1], at[1], at[3]);
            const Triangle t = triangles_[trial];
            for (int corner = 0; corner < 3; ++corner) {
                const Eigen::Vector4f curl = curls[trial].col(corner);
                sums.col(2 * t[corner]) += curl.cwiseProduct(real);
                sums.col(2 * t[corner] + 1) += curl.cwiseProduct(imag);
            }
        }
        by_row = sums.transpose();
        for (int corner = 0; corner < 3; ++corner) {
            const Eigen::Vector4f curl = curls[test].col(corner);
            parts.col(triangles_[test][corner]) += by_row.col(0) * curl[0] + by_row.col(1) * curl[1] +
                                                   by_row.col(2) * curl[2] + by_row.col(3) * curl[3];
        }
    }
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
        const Triangle& t = triangles_[panel];
        result.row(panel) = (loads.row(t[0]) + loads.row(t[1]) + loads.row(t[2])) * (areas_[panel] / 3);
    }
    return result;
}

std::vector<FarField> BoundaryElements::System::far_fields(double wavenumber, std::span<const Motion> motions,
                                                           const Directions& directions) const {
    const auto k = static_cast<float>(wavenumber * unit_);
    const MatrixXcf sources = strengths(k, motions);
    MatrixXcf waves(panel_count(), std::ssize(directions.units));  // dp_in/dn + c p_in
    for (int node = 0; node < waves.cols(); ++node) {
        const Vec3 d = Vec3(directions.units[node]) * -k;
        const ArrayXf phase = centres_.col(0) * d.x + centres_.col(1) * d.y + centres_.col(2) * d.z;
        const ArrayXf imag =
            normals_.col(0) * d.x + normals_.col(1) * d.y + normals_.col(2) * d.z - k * exposed_;
        const auto [cosine, sine] = Phasors(phase);
        waves.col(node).real() = exposed_ * cosine - imag * sine;
        waves.col(node).imag() = exposed_ * sine + imag * cosine;
    }
    const MatrixXcf amplitudes = waves.transpose() * sources;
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
    for (int axis = 0; axis < 3; ++axis) {
        const ArrayXf arms = normals_.col(axis) + exposed_ * centres_.col(axis);
        for (int motion = 0; motion < 3; ++motion) {
            volume[motion][axis] = (arms * sources.col(motion).real().array()).sum() * unit_;
        }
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
