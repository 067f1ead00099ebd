// A spring-mass shell on the surface alone, after Raghuvanshi and Lin, "Interactive Sound Synthesis for Large
// Scale Environments" (2006): a particle at each vertex, and a spring along each edge.
//
// We add a hinge along each edge. A triangle's three springs together give its stretch, and its folds at its
// three hinges its curvature; both go through Hooke's law for a plate, so Poisson's ratio is the material's.
// Each hinge's own angle is an unknown without mass, as in Morley's triangle (1971): sharing a fold equally
// between its two sides leaves some meshes 15% sharp. The wall is taken to be thin, and does not shear.
#include <fmt/core.h>

#include <cmath>
#include <map>
#include <utility>

#include "tools/springgen/models/model.hpp"

namespace tetrachord::springgen {
namespace {

constexpr double shell_triangles = 10000;

Edge side_of(const Triangle& triangle, int opposite) {
    const auto [a, b] = std::minmax(triangle[(opposite + 1) % 3], triangle[(opposite + 2) % 3]);
    return {a, b};
}

void bisect_long_sides(TriangleMesh& mesh, double longest) {
    std::map<Edge, Index> middles;
    for (std::size_t index = 0; index < mesh.triangles.size();) {
        Triangle triangle = mesh.triangles[index];
        const auto length = [&](int side) {
            return distance(mesh.vertices[triangle[(side + 1) % 3]], mesh.vertices[triangle[(side + 2) % 3]]);
        };
        const int side = std::ranges::max({0, 1, 2}, {}, length);
        if (length(side) <= longest) {
            ++index;
            continue;
        }
        const Edge edge = side_of(triangle, side);
        const auto [middle, added] = middles.try_emplace(edge, mesh.vertices.size());
        if (added) mesh.vertices.push_back((mesh.vertices[edge[0]] + mesh.vertices[edge[1]]) / 2.0);
        mesh.triangles[index][(side + 1) % 3] = triangle[(side + 2) % 3] = middle->second;
        mesh.triangles.push_back(triangle);
    }
}

TriangleMesh subdivided(TriangleMesh mesh, double budget) {
    std::erase_if(mesh.triangles, [&](const Triangle& t) {
        const DVec3 a = mesh.vertices[t[1]] - mesh.vertices[t[0]];
        const DVec3 b = mesh.vertices[t[2]] - mesh.vertices[t[0]];
        return length(cross(a, b)) <= 1e-7 * (dot(a, a) + dot(b, b));
    });
    bisect_long_sides(mesh, std::sqrt(6 * area(mesh) / budget));
    return mesh;
}

/// A number that is linear in the displacements, as its gradient at each node that moves it.
using Measure = std::vector<std::pair<Index, DVec3>>;

/// A triangle as seen from one of its sides.
struct Flap {
    DVec3 inward;  // unit, in the triangle's plane and square to the side
    DVec3 lift;    // the way that the far corner moves when the triangle turns about the side
    double height;
    Measure turn;

    Flap(const TriangleMesh& mesh, const Triangle& triangle, int side) {
        const auto [a, b] = side_of(triangle, side);
        const DVec3 along = mesh.vertices[b] - mesh.vertices[a];
        const DVec3 out = mesh.vertices[triangle[side]] - mesh.vertices[a];
        const double foot = dot(out, along) / dot(along, along);
        height = length(out - foot * along);
        inward = (out - foot * along) / height;
        lift = cross(normalize(along), inward);
        turn = {{triangle[side], lift / height}, {a, (foot - 1) * lift / height}, {b, -foot * lift / height}};
    }
};

class ShellAssembler {
public:
    ShellAssembler(const TriangleMesh& mesh, const Problem& problem, double thickness)
        : mesh_(mesh), problem_(problem), thickness_(thickness) {}

    Result<System> assemble() {
        std::vector<DVec3> nodes = mesh_.vertices;
        place_hinges(nodes);
        std::vector<std::vector<Index>> patches;
        for (const Triangle& triangle : mesh_.triangles) {
            std::vector<Index>& patch = patches.emplace_back(triangle.begin(), triangle.end());
            for (int side = 0; side < 3; ++side) patch.push_back(hinges_[side_of(triangle, side)] / 3);
        }
        system_ = System(std::move(nodes), spans_of(patches));
        TETRACHORD_TRY(hold_nodes(system_, problem_.clamping, 0));
        std::fill(system_.held.begin() + std::ssize(mesh_.vertices), system_.held.end(), false);
        for (const Triangle& triangle : mesh_.triangles) add_triangle(triangle);
        for (Index node = mesh_.vertices.size(); node < system_.positions.size(); ++node) {
            DMat3& block = system_.stiffness.blocks[system_.stiffness.diagonal(node)];
            for (int axis = 0; axis < 3; ++axis) {  // an unknown that nothing uses stays at zero
                if (block[axis][axis] == 0) block[axis][axis] = problem_.asset.material.young * thickness_;
            }
        }
        return std::move(system_);
    }

private:
    /// The solver's nodes have three unknowns, so up to three hinges that meet at a vertex share a further
    /// node.
    void place_hinges(std::vector<DVec3>& nodes) {
        for (const Triangle& triangle : mesh_.triangles) {
            for (int side = 0; side < 3; ++side) hinges_[side_of(triangle, side)] = 0;
        }
        Index vertex = 0;
        Index used = 3;
        for (auto& [edge, unknown] : hinges_) {
            if (std::exchange(vertex, edge[0]) != edge[0] || used == 3) {
                nodes.push_back(mesh_.vertices[vertex]);
                used = 0;
            }
            unknown = 3 * (nodes.size() - 1) + used++;
        }
    }

    /// The stiffness between three numbers, each of which strains the triangle by its own tensor.
    [[nodiscard]] DMat3 coupling(const std::array<DMat3, 3>& tensors, const DVec3& a, const DVec3& b) const {
        const std::array<DMat3, 3> stresses{outerProduct(a, a), outerProduct(b, b),
                                            outerProduct(a, b) + outerProduct(b, a)};
        DMat3 compliance;
        DMat3 strains;
        for (int i = 0; i < 3; ++i) {
            const DMat3 strain = problem_.elasticity.strain(stresses[i]);
            for (int j = 0; j < 3; ++j) {
                compliance[i][j] = contract(strain, stresses[j]);
                strains[i][j] = contract(tensors[i], stresses[j]);
            }
        }
        return transpose(strains) * inverse(compliance) * strains;
    }

    void add_coupled(const std::array<Measure, 3>& measures, const DMat3& stiffness) {
        for (int pair = 0; pair < 9; ++pair) {
            for (const auto& [row, g] : measures[pair / 3]) {
                for (const auto& [column, h] : measures[pair % 3]) {
                    system_.add(row, column, outerProduct(stiffness[pair / 3][pair % 3] * g, h));
                }
            }
        }
    }

    /// How far a triangle has turned from its hinge, whose unknown is its angle times the thickness.
    [[nodiscard]] Measure fold(const Flap& flap, const Edge& edge) const {
        Measure measure = flap.turn;
        const bool clamped = system_.held[edge[0]] && system_.held[edge[1]];
        const Index unknown = hinges_.at(edge);
        if (!clamped) measure.emplace_back(unknown / 3, DMat3(-1 / thickness_)[unknown % 3]);
        return measure;
    }

    void add_triangle(const Triangle& triangle) {
        const std::array<Flap, 3> flaps{Flap(mesh_, triangle, 0), Flap(mesh_, triangle, 1),
                                        Flap(mesh_, triangle, 2)};
        const DVec3 normal = flaps[0].lift;
        std::array<Measure, 3> stretches;
        std::array<Measure, 3> folds;
        std::array<DMat3, 3> strains{};
        std::array<DMat3, 3> curvatures{};
        double volume = 0;
        for (int side = 0; side < 3; ++side) {
            const Edge edge = side_of(triangle, side);
            const DVec3 along = mesh_.vertices[edge[1]] - mesh_.vertices[edge[0]];
            const Flap& flap = flaps[side];
            const DVec3 g = flaps[(side + 1) % 3].inward / flaps[(side + 1) % 3].height;
            const DVec3 h = flaps[(side + 2) % 3].inward / flaps[(side + 2) % 3].height;
            stretches[side] = {{edge[0], -along}, {edge[1], along}};
            strains[side] = -(outerProduct(g, h) + outerProduct(h, g)) / 2.0;
            folds[side] = fold(flap, edge);
            curvatures[side] =
                outerProduct(flap.inward, flap.inward) * (2 * dot(flap.lift, normal) / flap.height);
            volume = thickness_ * length(along) * flap.height / 2;
            system_.add_mass(triangle[side], problem_.asset.material.density * volume / 3);
        }
        const DVec3 across = cross(normal, flaps[0].inward);
        add_coupled(stretches, volume * coupling(strains, flaps[0].inward, across));
        add_coupled(folds, volume * square(thickness_) / 12 * coupling(curvatures, flaps[0].inward, across));
    }

    const TriangleMesh& mesh_;
    const Problem& problem_;
    double thickness_;
    std::map<Edge, Index> hinges_;  // the unknown of each
    System system_;
};

}  // namespace

ShellWall shell_wall(const Problem& problem) {
    const Solid& solid = problem.asset.solid;
    const Facts& facts = problem.asset.facts;
    const double skin = facts.volume / facts.area;
    // A stripped asset has lost its sheet, but only a sheet is this thin for its size.
    const bool open = solid.empty() ? skin < 0.01 * std::sqrt(facts.area)
                                    : area(solid.sheet) * solid.sheet_thickness > facts.volume / 2;
    if (problem.description.shell_thickness > 0) return {problem.description.shell_thickness, open};
    return {!open ? skin : solid.empty() ? 2 * skin : solid.sheet_thickness, open};
}

Result<Vibration> shell_modes(const Problem& problem) {
    const Solid& solid = problem.asset.solid;
    const auto [thickness, open] = shell_wall(problem);
    Vibration vibration;
    if (!open) {
        vibration.warnings.push_back(
            fmt::format("The shell model hears this closed body as a hollow skin {:.3g} mm thick. Give "
                        "--thickness for another wall, or use --model fem to hear it solid.",
                        1e3 * thickness));
    }
    const TriangleMesh mesh =
        subdivided(open ? solid.sheet : boundary_mesh(solid.mesh), shell_triangles * problem.options.effort);
    Result<System> system = ShellAssembler(mesh, problem, thickness).assemble();
    TETRACHORD_TRY(system);
    problem.progress(fmt::format("solving modes on {} triangles", mesh.triangles.size()), 0.2);
    vibration.spectrum = solve_spectrum(*std::move(system), problem.wanted);
    vibration.made_of = fmt::format("a shell of {} triangles", mesh.triangles.size());
    vibration.stencil_at = [triangles = mesh.triangles,
                            tree = geometry::TriangleTree(mesh)](const DVec3& point) {
        const geometry::Hit hit = tree.nearest(point);
        Stencil stencil(3);
        for (int i = 0; i < 3; ++i) stencil[i] = {triangles[hit.triangle][i], DMat3(hit.weights[i])};
        return stencil;
    };
    return vibration;
}

}  // namespace tetrachord::springgen
