#include "tools/tetconvert/mesh/lattice.hpp"

#include <algorithm>
#include <cmath>

#include "tools/geometry/triangle_tree.hpp"
#include "tools/tetconvert/mesh/grid.hpp"
#include "tools/tetconvert/mesh/remesher.hpp"

namespace tetrachord::convert {
namespace {

// Lengths here are in edges of the finished lattice.
constexpr double hugging_tolerance = 0.008;  // a wall that needs no swelling gains about 5%
constexpr double error_as_length = 12;       // leaving the surface by 1/12 is as bad as losing a whole edge
constexpr double longest_start = 1.5;
constexpr double lowest_tet = 0.17;

constexpr Energy lattice_energy{.fair = 0.4, .least_sine = 0.22, .barrier = 30, .firm = false};
constexpr double poor_lattice_tet = 1.5;  // its energy; a roundness of 0.57
constexpr double poor_needle = 7;         // its energy; a roundness of 0.1 to 0.16
constexpr double polishing_room = 0.985;  // of the budget, leaving the rest for splits
constexpr int max_coarsening_rounds = 150;
constexpr int max_polishing_rounds = 14;

/// The edge of a mesh of `count` even tets that fills a volume, or lies one thick along the walls.
double even_edge(double volume, double area, std::size_t count) {
    double edge = 1;
    for (int i = 0; i < 30; ++i) edge *= std::cbrt((8.5 * volume / edge + 2.5 * area) / square(edge) / count);
    return edge;
}

/// Splits the longest edges first, until none is longer than `longest`.
void split_down_to(TetEditor& mesh, double longest) {
    for (;;) {
        std::vector<std::pair<double, Edge>> edges;
        for (Index a = 0; a < mesh.nodes.size(); ++a) {
            for (const Index b : mesh.neighbours(a, a + 1)) {
                const double span = distance(mesh.nodes[a], mesh.nodes[b]);
                if (span > longest) edges.push_back({span, {a, b}});
            }
        }
        if (edges.empty()) return;
        std::ranges::sort(edges, std::greater<>());
        for (const auto& [span, edge] : edges) {
            if (span < 0.75 * edges.front().first) break;
            mesh.split({edge[0], edge[1]}, (mesh.nodes[edge[0]] + mesh.nodes[edge[1]]) / 2.0);
        }
    }
}

/// Halving needles side by side multiplies them, so the short edges that this makes are cleared as it goes.
void refine(TetEditor& mesh, double edge, std::size_t budget) {
    for (double longest = 0.5; longest > longest_start * edge; longest /= 2) {
        split_down_to(mesh, longest);
        if (mesh.size() < budget) continue;
        Remesher remesher(std::move(mesh), {.tolerance = hugging_tolerance * edge / 4});
        for (int pass = 0; pass < 2; ++pass) remesher.collapse_edges(poor_needle, longest / 4);
        mesh = remesher.mesh();
    }
    double longest = longest_start * edge;
    do {
        split_down_to(mesh, longest);
        longest *= 0.9;
    } while (mesh.size() < budget + budget / 4);
}

/// Collapses what it can among the `window` edges that are least missed. Returns the share that went.
double collapse_cheapest(Remesher& remesher, std::size_t window, double allowance, std::size_t target) {
    const TetEditor& mesh = remesher.mesh();
    std::vector<std::pair<double, Edge>> edges;
    for (Index a = 0; a < mesh.nodes.size(); ++a) {
        for (const Index b : mesh.neighbours(a, a + 1)) {
            const DVec3 span = mesh.nodes[a] - mesh.nodes[b];
            edges.push_back(
                {dot(span, span) + square(error_as_length) * remesher.collapse_error(a, b), {a, b}});
        }
    }
    std::ranges::sort(edges);
    std::vector<bool> merged(mesh.nodes.size());
    std::size_t tried = 0;
    std::size_t gone = 0;
    double seen = 0;
    for (const auto& [cost, edge] : edges) {
        if (mesh.size() <= target || seen >= static_cast<double>(window)) break;
        const auto [a, b] = edge;
        if (merged[a] || merged[b]) {
            seen += 0.5;
        } else if (mesh.can_collapse(a, b)) {
            ++seen;
            ++tried;
            merged[a] = merged[b] = remesher.force_collapse(a, b, allowance);
            gone += merged[a] ? 1 : 0;
        }
    }
    return tried == 0 ? 0 : static_cast<double>(gone) / tried;
}

void coarsen(Remesher& remesher, std::size_t target) {
    double allowance = 4;
    int stalls = 0;
    for (int round = 0; round < max_coarsening_rounds && remesher.mesh().size() > target && stalls < 8;
         ++round) {
        const std::size_t before = remesher.mesh().size();
        const bool far = before > 3 * target;
        const double success =
            collapse_cheapest(remesher, (before / (far ? 4 : 12) + 4) << (stalls / 2), allowance, target);
        if (far && allowance > 3000) return;  // what is left is held open by small holes
        allowance = std::max(4.0, allowance * (success < 0.25 ? 3 : 0.5));
        stalls = before - remesher.mesh().size() <= (before - target) / 40 ? stalls + 1 : 0;
        remesher.flip(far ? 4 * poor_lattice_tet : poor_lattice_tet);
        remesher.smooth(far ? 4 * poor_lattice_tet : poor_lattice_tet);
    }
}

/// Raises the barrier until no angle is too small. False if one still is.
bool polish(Remesher& remesher, std::size_t budget) {
    for (int round = 0; round < max_polishing_rounds; ++round) {
        for (int pass = 0; pass < 3; ++pass) {
            remesher.flip(round == 0 ? 0 : poor_lattice_tet);
            remesher.smooth(0);
        }
        const TetMesh mesh = remesher.mesh().extract();
        if (mesh.tets.size() <= budget && mesh.fault() == nullptr &&
            min_dihedral_deg(mesh) >= least_lattice_dihedral_deg)
            return true;
        Energy energy = remesher.energy();
        energy.barrier *= 3;
        remesher.set_energy(energy);
        if (round < 2) continue;
        const double stubborn = energy.barrier / 25;  // the energy of a tet at about the least angle
        remesher.split_edges(stubborn, budget);
        remesher.collapse_edges(stubborn);
        coarsen(remesher, budget);
    }
    return false;
}

bool fit(Remesher& remesher, double edge, std::size_t budget) {
    coarsen(remesher, static_cast<std::size_t>(polishing_room * budget));
    if (remesher.mesh().size() > budget) return false;
    Energy energy = remesher.energy();
    energy.least_height = lowest_tet * edge;
    remesher.set_energy(energy);
    remesher.collapse_edges(poor_needle, 2 * lowest_tet * edge);
    return polish(remesher, budget);
}

Energy energy_for(double edge) {
    Energy energy = lattice_energy;
    energy.tolerance = hugging_tolerance * edge;
    return energy;
}

/// A body to be covered with cubes.
struct Body {
    TriangleMesh surface;
    std::function<bool(const DVec3&)> inside;
    geometry::TriangleTree tree{surface};
};

/// The finest cubes that keep within `budget`, if any do. Body i has the label i + 1.
TetEditor cubes_within(std::span<const Body> bodies, std::size_t budget, double& side) {
    for (;; side *= 1.07) {
        TetEditor all;
        for (Label body = 0; body < bodies.size(); ++body) {
            const TetMesh cubes = cover_with_cubes(bodies[body].surface, bodies[body].inside, side);
            const auto first = static_cast<Index>(all.nodes.size());
            for (const DVec3& node : cubes.nodes) all.add_node(node);
            for (const auto& [a, b, c, d] : cubes.tets)
                all.add({first + a, first + b, first + c, first + d}, body + 1);
        }
        if (all.size() <= std::max(budget, tets_per_cube * bodies.size())) return all;
        side *= std::cbrt(static_cast<double>(all.size()) / budget) / 1.03;
    }
}

/// Holds each outer node to the nearest point of its body, in place of the faces of its cubes.
void aim_at_surfaces(Remesher& remesher, std::span<const Body> bodies) {
    const TetEditor& mesh = remesher.mesh();
    for (Index node = 0; node < mesh.nodes.size(); ++node) {
        if (remesher.surface(node).empty()) continue;
        const Body& body = bodies[mesh.label(mesh.around(node).front()) - 1];
        const geometry::Hit hit = body.tree.nearest(mesh.nodes[node]);
        Quadric planes;
        for (const DVec3& normal : {vector_area(body.surface.vertices, body.surface.triangles[hit.triangle]),
                                    mesh.nodes[node] - hit.point}) {
            if (length(normal) > 1e-12) planes += Quadric(normalize(normal), hit.point, 1);
        }
        // The planes of neighbours may belong to different walls, and meet far away.
        for (int axis = 0; axis < 3; ++axis) planes += Quadric(DMat3(1)[axis], hit.point, 0.05);
        remesher.surface(node) = planes;
    }
}

/// Finer cubes follow the shape better, but have more small holes, which coarsening cannot close.
TetEditor fit_cubes(std::span<const Body> bodies, double edge, std::size_t budget) {
    double side = 0.4 * edge;
    for (const std::size_t start : {6 * budget, 2 * budget, budget}) {
        Remesher remesher(cubes_within(bodies, start, side), energy_for(edge));
        aim_at_surfaces(remesher, bodies);
        for (int pass = 0; pass < 3; ++pass) remesher.smooth(0);
        if (fit(remesher, edge, budget)) return remesher.mesh();
    }
    return cubes_within(bodies, budget, side);
}

Body body_of(const TetMesh& solid, std::span<const Index> tets) {
    TetMesh part;
    for (const Index tet : tets) part.tets.push_back(solid.tets[tet]);
    part.nodes = keep_used(solid.nodes, part.tets);
    TriangleMesh surface = boundary_mesh(part);
    const auto inside = [tree = geometry::TriangleTree(surface)](const DVec3& point) {
        return tree.winding_number(point) > 0.5;
    };
    return {std::move(surface), inside};
}

Cover to_cover(const TetEditor& lattice, std::vector<std::vector<Index>> parts) {
    std::vector<Label> labels;
    Cover cover{lattice.extract(&labels)};
    for (std::vector<Index>& part : parts) cover.parts.push_back({std::move(part)});
    for (Index tet = 0; tet < labels.size(); ++tet) cover.parts[labels[tet] - 1].lattice_tets.push_back(tet);
    return cover;
}

}  // namespace

Cover make_lattice(const TetMesh& solid, std::size_t budget) {
    std::vector<std::vector<Index>> parts = tet_parts(solid);
    const double edge = even_edge(moments(solid).volume, area(boundary_mesh(solid)), budget);
    if (parts.size() * tets_per_cube <= budget) {
        std::vector<Label> labels(solid.tets.size());
        for (Label part = 0; part < parts.size(); ++part) {
            for (const Index tet : parts[part]) labels[tet] = part + 1;
        }
        TetEditor mesh(solid, labels);
        refine(mesh, edge, budget);
        Remesher remesher(std::move(mesh), energy_for(edge));
        if (fit(remesher, edge, budget)) return to_cover(remesher.mesh(), std::move(parts));
    } else {
        for (; parts.size() > 1; parts.pop_back())
            parts[0].insert(parts[0].end(), parts.back().begin(), parts.back().end());
    }
    std::vector<Body> bodies;
    bodies.reserve(parts.size());
    for (const std::vector<Index>& part : parts) bodies.push_back(body_of(solid, part));
    return to_cover(fit_cubes(bodies, edge, budget), std::move(parts));
}

TetMesh wrap_in_cubes(const TriangleMesh& surface, const std::function<bool(const DVec3&)>& inside,
                      std::size_t budget) {
    const Body body{surface, inside};
    return fit_cubes({&body, 1}, even_edge(0, std::min(area(surface), 6.0), budget), budget).extract();
}

}  // namespace tetrachord::convert
