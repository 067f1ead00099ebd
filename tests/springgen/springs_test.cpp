#include <set>

#include "tests/springgen/bodies.hpp"
#include "tools/springgen/springs/linkage.hpp"
#include "tools/springgen/springs/network.hpp"

namespace tetrachord::springgen {
namespace {

/// Gives the asset its springs, and returns the solid's frequencies.
std::vector<double> fit_lattice(Asset& asset) {
    Problem problem = problem_of(asset, fitted_modes);
    problem.options.tolerance = 0.02;
    const Vibration solid = must(fem_modes(problem));
    const FitReport report = make_springs(asset, problem, solid);
    CHECK(report.error_after < report.error_before);
    must(validate(asset));
    return {solid.spectrum.frequencies_hz.begin(), solid.spectrum.frequencies_hz.begin() + pitch_modes};
}

/// The mean stretch along each axis of a box whose faces carry a uniform stress.
DVec3 stretch_under(const Asset& box, const DMat3& stress) {
    const TetMesh& mesh = box.lattice.mesh;
    std::vector<DVec3> areas(mesh.nodes.size(), DVec3(0));
    for (const Triangle& face : boundary_faces(mesh)) {
        const DVec3 twice =
            cross(mesh.nodes[face[1]] - mesh.nodes[face[0]], mesh.nodes[face[2]] - mesh.nodes[face[0]]);
        for (const Index node : face) areas[node] += twice / 6.0;
    }
    Matrix moved(1, 3 * areas.size());
    for (std::size_t i = 0; i < moved.cols; ++i) moved.values[i] = (stress * areas[i / 3])[i % 3];
    const Cholesky factor(
        Network(mesh, box.springs).system().shifted(1e-6 * square(box.springs.frequencies_hz[0])));
    factor.forward(moved);
    factor.backward(moved);
    DVec3 stretch(0);
    for (std::size_t i = 0; i < moved.cols; ++i) stretch[i % 3] += moved.values[i] * areas[i / 3][i % 3];
    return stretch / box.facts.volume;
}

/// The greatest speed in 2000 steps of symplectic Euler, after a kick of about 1 m/s.
double greatest_swing(const Asset& asset, double rate_hz) {
    const Network network(asset.lattice.mesh, asset.springs);
    std::vector<DVec3> u(network.masses.size(), DVec3(0));
    std::vector<DVec3> v(u.size());
    for (std::size_t i = 0; i < v.size(); ++i) v[i] = {std::sin(i * i), std::cos(i * i), std::sin(3 * i)};
    double swing = 0;
    for (int step = 0; step < 2000 && swing < 1e6; ++step) {
        const std::vector<DVec3> before = v;
        for (std::size_t t = 0; t < network.terms.size(); ++t) {
            const Term& term = network.terms[t];
            const double damper = t < network.spring_count ? asset.springs.dampers[t] : 0;
            double force = 0;
            for (std::size_t i = 0; i < term.count; ++i) {
                force += dot(term.gradients[i],
                             term.stiffness * u[term.nodes[i]] + damper * before[term.nodes[i]]);
            }
            for (std::size_t i = 0; i < term.count; ++i) {
                v[term.nodes[i]] -= force / (rate_hz * network.masses[term.nodes[i]]) * term.gradients[i];
            }
        }
        for (std::size_t i = 0; i < u.size(); ++i) {
            u[i] += v[i] / rate_hz;
            swing = std::max(swing, length(v[i]));
        }
    }
    return swing;
}

}  // namespace

TEST_CASE("fitted springs ring like the solid") {
    const auto [mesh, tolerance] =
        GENERATE(table<TetMesh, double>({{ball_tets(0.1, 6), 0.03},
                                         {box_tets({0.3, 0.04, 0.01}, {30, 4, 1}), 0.03},
                                         {box_tets({0.2, 0.2, 0.004}, {14, 14, 1}), 0.05},
                                         {bowl_tets(0.08, 0.006, 32, 7), 0.05}}));
    CAPTURE(mesh.tets.size());
    Asset asset = mesh_only_asset(mesh);
    const std::vector<double> solid = fit_lattice(asset);
    check_frequencies(asset.springs.frequencies_hz, solid, tolerance);
    check_frequencies(must(spring_modes(problem_of(asset, 10))).spectrum.frequencies_hz, solid, tolerance);
    CHECK(std::set<Edge>(asset.springs.ends.begin(), asset.springs.ends.end()).size() ==
          unique_edges(mesh).size());
    CHECK(asset.springs.ends.size() == unique_edges(mesh).size());
    double mass = 0;
    for (const float node_mass : asset.springs.node_masses) mass += node_mass;
    CHECK(mass == Approx(asset.mass()));
}

TEST_CASE("a cube of springs has the material's moduli, on the default lattice") {
    const double poisson = GENERATE(0.25, 0.35, 0.45);
    const test::Workspace work;
    work.write("cube.obj", test::to_obj(test::box_surface(DVec3(0.1))));
    work.run_ok({"tetconvert", "cube.obj", "--mesh-only"});
    Asset cube = must(load_asset(work / "cube.tetc"));
    cube.material = steel_with_poisson(poisson);
    fit_lattice(cube);
    for (int axis = 0; axis < 3; ++axis) {
        const DVec3 stretch = stretch_under(cube, outerProduct(DMat3(1)[axis], DMat3(1)[axis]));
        CHECK(1 / stretch[axis] == Approx(cube.material.young).epsilon(0.03));
        CHECK(-stretch[(axis + 1) % 3] / stretch[axis] == Approx(poisson).epsilon(0.03));
    }
    const double swelling = dot(stretch_under(cube, DMat3(1)), DVec3(1));
    CHECK(1 / swelling == Approx(cube.material.young / (3 - 6 * poisson)).epsilon(0.03));
}

TEST_CASE("the cooked step rate is stable, and not far above what is needed") {
    Material material = plain_steel();
    material.loss = GENERATE(0.0, 0.2);
    Asset block = mesh_only_asset(box_tets({0.1, 0.06, 0.04}, {4, 3, 2}), material);
    fit_lattice(block);
    CHECK(greatest_swing(block, block.springs.stable_rate_hz) < 100);
    CHECK(greatest_swing(block, 0.93 * block.springs.stable_rate_hz) > 1e5);
}

TEST_CASE("renumbering the nodes leaves every tet where it was") {
    const TetMesh before = ball_tets(1, 6);
    TetMesh after = before;
    order_nodes(after);
    CHECK(std::ranges::equal(before.tets, after.tets, [&](const Tet& a, const Tet& b) {
        return before.corners(a) == after.corners(b);
    }));
    const std::vector<Edge> edges = unique_edges(after);
    const auto near = std::ranges::count_if(edges, [](const Edge& edge) { return edge[1] - edge[0] < 16; });
    CHECK(near > std::ssize(edges) / 2);
}

}  // namespace tetrachord::springgen
