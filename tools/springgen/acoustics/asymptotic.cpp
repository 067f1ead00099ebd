// Power comes from an on-surface radiation condition (Kriegsmann, Taflove and Umashankar, 1987): the normal
// velocity is split into waves along the surface, and each radiates as it would from the sphere of equal
// area. So waves shorter than the sound's stay quiet, which rho c v^2 would miss. The split is a Lanczos
// quadrature on the surface's Laplacian (Golub and Meurant, "Matrices, Moments and Quadrature", 2010).
// Directions come from rays, which leave a hollow by its mouth.
#include "tools/springgen/acoustics/asymptotic.hpp"

#include <Eigen/Eigenvalues>
#include <complex>
#include <map>
#include <utility>

#include "tools/geometry/triangle_tree.hpp"
#include "tools/springgen/acoustics/remesh.hpp"

namespace tetrachord::springgen {
namespace {

constexpr int lanczos_steps = 48;
constexpr double stiffest_coupling =
    4;  // a sliver's would spend the Lanczos steps on waves that carry nothing
constexpr int most_bounces = 24;
constexpr double narrowest_lobe = 0.2;  // rad; a little over the spacing of the directions

/// The radiation efficiency of a sphere's harmonics at one ka: 1 / |ka h_n'(ka)|^2.
class SphereEfficiencies {
public:
    explicit SphereEfficiencies(double ka) {
        std::complex<double> below(1, 0);  // ka h_n(ka), without the common phase
        std::complex<double> hankel(0, -1);
        for (double n = 0; logs_.size() < 2 || logs_.back() > -60; ++n) {
            logs_.push_back(-std::log(std::norm(below - (n + 1) / ka * hankel)));
            below = std::exchange(hankel, (2 * n + 1) / ka * hankel - below);
        }
    }

    [[nodiscard]] double at(double order) const {
        if (order + 1 >= static_cast<double>(logs_.size())) return 0;
        const auto n = static_cast<std::size_t>(order);
        return std::exp(std::lerp(logs_[n], logs_[n + 1], order - static_cast<double>(n)));
    }

private:
    std::vector<double> logs_;
};

/// Where sound that leaves a triangle along its normal escapes, after scattering from what is in its way.
std::optional<DVec3> escape(const TriangleMesh& mesh, const geometry::TriangleTree& tree, Index face,
                            const Directions& directions) {
    DVec3 at = centroid(mesh.vertices, mesh.triangles[face]);
    DVec3 heading = unit_or_zero(vector_area(mesh.vertices, mesh.triangles[face]));
    const double step = 1e-4 * std::sqrt(length(vector_area(mesh.vertices, mesh.triangles[face])));
    for (Index bounce = 0; bounce < most_bounces && length(heading) > 0; ++bounce) {
        const auto hit = tree.cast(at + step * heading, heading);
        if (!hit) return heading;
        at = hit->point;
        const DVec3 normal = unit_or_zero(vector_area(mesh.vertices, mesh.triangles[hit->triangle]));
        if (dot(normal, heading) > 0) continue;  // the back of a thin wall, where its two sides cross
        const std::size_t pick = (face * most_bounces + bounce) * std::size_t{7919} % directions.units.size();
        heading = unit_or_zero(normal + directions.units[pick]);  // Lambert's law
    }
    return std::nullopt;
}

}  // namespace

AsymptoticRadiation::AsymptoticRadiation(const Radiator& radiator, const Directions& directions)
    : radiator_(radiator), directions_(directions) {
    assemble_laplacian();
    trace_exits();
    for (const DVec3& a : directions.units) {
        for (const DVec3& b : directions.units) {
            const double angle = std::acos(std::clamp(dot(a, b), -1.0, 1.0));
            degrees_.push_back(static_cast<std::uint8_t>(std::lround(glm::degrees(angle))));
        }
    }
}

void AsymptoticRadiation::assemble_laplacian() {
    const TriangleMesh& mesh = radiator_.mesh;
    std::map<Edge, double> cotangents;
    for (const Triangle& t : mesh.triangles) {
        const double size = length(vector_area(mesh.vertices, t));
        for (std::size_t i = 0; i < 3 && size > 0; ++i) {
            const auto [a, b] = std::minmax(t[(i + 1) % 3], t[(i + 2) % 3]);
            const DVec3& apex = mesh.vertices[t[i]];
            cotangents[{a, b}] += dot(mesh.vertices[a] - apex, mesh.vertices[b] - apex) / (4 * size);
        }
    }
    diagonal_.resize(mesh.vertices.size());
    for (const auto& [edge, sum] : cotangents) {
        const double weight = std::clamp(sum, 0.0, stiffest_coupling);
        const double mean_area = std::sqrt(radiator_.areas[edge[0]] * radiator_.areas[edge[1]]);
        couplings_.push_back({edge, static_cast<float>(weight / mean_area)});
        for (const Index vertex : edge)
            diagonal_[vertex] += static_cast<float>(weight / radiator_.areas[vertex]);
    }
}

void AsymptoticRadiation::trace_exits() {
    const geometry::TriangleTree tree(radiator_.mesh);
    for (Index face = 0; face < radiator_.mesh.triangles.size(); ++face) {
        const auto heading = escape(radiator_.mesh, tree, face, directions_);
        if (!heading) continue;
        const auto [nodes, weights] = directions_.grid.blend(Vec3(*heading));
        exits_.emplace_back(face, nodes[std::ranges::max_element(weights) - weights.begin()]);
    }
}

std::vector<AsymptoticRadiation::Wave> AsymptoticRadiation::spectrum(const Motion& motion) const {
    const auto count = static_cast<Eigen::Index>(diagonal_.size());
    Eigen::VectorXd start(count);
    for (Eigen::Index i = 0; i < count; ++i) {
        start[i] = radiator_.areas[i] > 0 ? motion.fluxes[i] / std::sqrt(radiator_.areas[i]) : 0;
    }
    const double total = start.squaredNorm();
    if (total == 0) return {};

    const auto cell =
        static_cast<float>(radiator_.area / static_cast<double>(count));  // keeps floats in range
    Eigen::VectorXf current = start.normalized().cast<float>();
    Eigen::VectorXf previous = Eigen::VectorXf::Zero(count);
    Eigen::VectorXd alphas(lanczos_steps);
    Eigen::VectorXd betas(lanczos_steps);
    int steps = 0;
    for (float beta = 1; steps < lanczos_steps && beta > 1e-5F; ++steps) {
        Eigen::VectorXf next = Eigen::VectorXf::Map(diagonal_.data(), count).cwiseProduct(current);
        for (const auto& [ends, weight] : couplings_) {
            next[ends[0]] -= weight * current[ends[1]];
            next[ends[1]] -= weight * current[ends[0]];
        }
        next = cell * next - beta * previous;
        const float alpha = next.dot(current);
        next -= alpha * current;
        alphas[steps] = alpha;
        betas[steps] = beta = next.norm();
        previous = std::exchange(current, next.normalized());
    }
    Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> ritz;
    ritz.computeFromTridiagonal(alphas.head(steps), betas.head(steps - 1));

    std::vector<Wave> waves;
    for (int i = 0; i < steps; ++i) {
        // An equilateral mesh underrates a squared wavenumber by (wavenumber spacing)^2 / 16.
        const double value = std::max(ritz.eigenvalues()[i], 0.0);
        const double corrected = value * (1 + value / (8 * std::numbers::sqrt3));
        waves.push_back({std::sqrt(corrected / cell), total * square(ritz.eigenvectors()(0, i))});
    }
    return waves;
}

FarField AsymptoticRadiation::spread(const std::vector<double>& squares, double wavenumber,
                                     double tilt) const {
    const std::size_t count = directions_.units.size();
    std::vector<double> leaving(count);
    for (const auto& [face, node] : exits_) {
        const Triangle& t = radiator_.mesh.triangles[face];
        const double size = length(vector_area(radiator_.mesh.vertices, t));
        if (size == 0) continue;
        for (const Index i : t) leaving[node] += size * squares[i];
    }
    // Diffraction widens the cone, and its tail keeps a shadow from being silent.
    const double width = std::max(narrowest_lobe, 1 / std::sqrt(wavenumber * radiator_.radius()));
    std::array<double, 181> lobe{};
    for (std::size_t degree = 0; degree < lobe.size(); ++degree) {
        const double off = (glm::radians(static_cast<double>(degree)) - tilt) / width;
        lobe[degree] = 1 / square(1 + off * off / 2);
    }
    FarField field(count);
    for (std::size_t from = 0; from < count; ++from) {
        if (leaving[from] == 0) continue;
        for (std::size_t to = 0; to < count; ++to)
            field[to] += leaving[from] * lobe[degrees_[from * count + to]];
    }
    return field;
}

FarField AsymptoticRadiation::far_field(const Motion& motion) const {
    const double radius = radiator_.radius();
    const SphereEfficiencies sphere(motion.wavenumber * radius);
    double power = 0;
    double tilts = 0;
    for (const Wave& wave : spectrum(motion)) {
        const double order = std::sqrt(square(wave.wavenumber * radius) + 0.25) - 0.5;
        const double part = wave.strength * sphere.at(order);
        power += part;
        tilts += part * std::asin(std::min(wave.wavenumber / motion.wavenumber, 1.0));
    }
    std::vector<double> squares(motion.fluxes.size());
    for (std::size_t i = 0; i < squares.size(); ++i)
        squares[i] = square(motion.fluxes[i] / radiator_.areas[i]);
    FarField field = spread(squares, motion.wavenumber, power > 0 ? tilts / power : 0);
    const double sum = directions_.integral(field);
    for (double& value : field) value = sum > 0 ? value * power / sum : power / (4 * pi);
    return field;
}

DMat3 estimated_click_volume(const Radiator& radiator) {
    DMat3 facing(0);
    double volume = 0;
    for (const Triangle& t : radiator.mesh.triangles) {
        const DVec3 face = vector_area(radiator.mesh.vertices, t);
        facing += outerProduct(face, unit_or_zero(face));
        volume += dot(face, centroid(radiator.mesh.vertices, t)) / 3;
    }
    return DMat3(std::max(volume, 0.0)) + facing * (radiator.radius() / 2);
}

}  // namespace tetrachord::springgen
