#include "tools/springgen/fem/quadratic.hpp"

#include <algorithm>

namespace tetrachord::springgen {
namespace {

/// The ten shape functions at a point, and their derivatives by each barycentric weight.
struct ShapeFunctions {
    std::array<double, 10> values{};
    std::array<glm::dvec4, 10> slopes{};

    explicit ShapeFunctions(const glm::dvec4& w) {
        slopes.fill(glm::dvec4(0));
        for (int i = 0; i < 4; ++i) {
            values[i] = w[i] * (2 * w[i] - 1);
            slopes[i][i] = 4 * w[i] - 1;
        }
        for (int edge = 0; edge < 6; ++edge) {
            const auto [a, b] = tet_edges[edge];
            values[4 + edge] = 4 * w[a] * w[b];
            slopes[4 + edge][a] = 4 * w[b];
            slopes[4 + edge][b] = 4 * w[a];
        }
    }
};

/// The mean over a tet of the product of two shape functions.
double mass_share(int i, int j) {
    if (i > j) std::swap(i, j);
    if (j < 4) return (i == j ? 6 : 1) / 420.0;
    const auto touches = [&](Index corner) {
        return corner == tet_edges[j - 4][0] || corner == tet_edges[j - 4][1];
    };
    if (i < 4) return (touches(i) ? -4 : -6) / 420.0;
    return (8 << (int{touches(tet_edges[i - 4][0])} + int{touches(tet_edges[i - 4][1])})) / 420.0;
}

/// What two nodes of a tet share, for each unit of its volume.
struct NodePair {
    double mass = 0;
    /// The stiffness is the sum of factor times the block of the barycentric gradients p and q, at 4 p + q.
    std::vector<std::pair<int, double>> stiffness;
};

std::array<NodePair, 100> node_pairs() {
    std::array<glm::dmat4, 100> means{};
    means.fill(glm::dmat4(0));
    for (int point = 0; point < 4; ++point) {  // this rule is exact for products of two linear functions
        glm::dvec4 weights((5 - std::sqrt(5.0)) / 20);
        weights[point] = (5 + 3 * std::sqrt(5.0)) / 20;
        const ShapeFunctions shape(weights);
        for (int pair = 0; pair < 100; ++pair) {
            means[pair] += outerProduct(shape.slopes[pair % 10], shape.slopes[pair / 10]) / 4.0;
        }
    }
    std::array<NodePair, 100> pairs;
    for (int pair = 0; pair < 100; ++pair) {
        pairs[pair].mass = mass_share(pair / 10, pair % 10);
        for (int pq = 0; pq < 16; ++pq) {
            const double factor = means[pair][pq / 4][pq % 4];
            if (factor != 0) pairs[pair].stiffness.emplace_back(pq, factor);
        }
    }
    return pairs;
}

}  // namespace

QuadraticMesh::QuadraticMesh(const TetMesh& mesh, std::vector<Parts::Number> tet_parts)
    : nodes(mesh.nodes), parts(std::move(tet_parts)) {
    parts.resize(mesh.tets.size());
    const std::vector<Edge> edges = unique_edges(mesh);
    for (const auto& [a, b] : edges) nodes.push_back((mesh.nodes[a] + mesh.nodes[b]) / 2.0);
    for (const Tet& tet : mesh.tets) {
        QuadraticTet& out = tets.emplace_back(QuadraticTet{tet[0], tet[1], tet[2], tet[3]});
        for (int edge = 0; edge < 6; ++edge) {
            const auto [a, b] = std::minmax(tet[tet_edges[edge][0]], tet[tet_edges[edge][1]]);
            out[4 + edge] = mesh.nodes.size() + (std::ranges::lower_bound(edges, Edge{a, b}) - edges.begin());
        }
    }
}

System QuadraticMesh::assemble(std::span<const Substance> substances) const {
    static const std::array<NodePair, 100> pairs = node_pairs();
    System system(nodes, spans_of(tets));
    for (std::size_t t = 0; t < tets.size(); ++t) {
        const QuadraticTet& tet = tets[t];
        const auto& [elasticity, density] = substances[parts[t]];
        const double volume = signed_volume(corners(tet));
        const std::array<DVec3, 4> gradients = weight_gradients(corners(tet));
        std::array<DMat3, 16> blocks{};
        for (int pq = 0; pq < 16; ++pq)
            blocks[pq] = elasticity.block(volume * gradients[pq / 4], gradients[pq % 4]);
        for (int pair = 0; pair < 100; ++pair) {
            if (tet[pair % 10] > tet[pair / 10]) continue;
            const Index at = system.find(tet[pair / 10], tet[pair % 10]);
            system.masses[at] += density * volume * pairs[pair].mass;
            for (const auto& [pq, factor] : pairs[pair].stiffness)
                system.stiffness.blocks[at] += factor * blocks[pq];
        }
    }
    return system;
}

Stencil QuadraticMesh::stencil(const TetFinder::Place& place) const {
    const ShapeFunctions shape(place.weights);
    Stencil taps(10);
    for (int i = 0; i < 10; ++i) {
        DVec3 gradient(0);
        for (int p = 0; p < 4; ++p) gradient += shape.slopes[i][p] * place.gradients[p];
        taps[i] = carried_term(tets[place.tet][i], shape.values[i], gradient, place.offset);
    }
    return taps;
}

}  // namespace tetrachord::springgen
