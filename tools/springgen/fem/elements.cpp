#include "tools/springgen/fem/elements.hpp"

#include <algorithm>

#include "tools/parallel/parallel.hpp"

namespace tetrachord::springgen {
namespace {

void add_edge_nodes(const TetMesh& mesh, Elements& elements) {
    const auto order = static_cast<Index>(elements.order);
    const std::vector<Edge> edges = unique_edges(mesh);
    for (const auto& [a, b] : edges) {
        for (Index step = 1; step < order; ++step)
            elements.nodes.push_back(mix(mesh.nodes[a], mesh.nodes[b], static_cast<double>(step) / order));
    }
    for (std::vector<Index>& tet : elements.tets) {
        for (const auto& [from, to] : tet_edges) {
            const Edge edge{std::min(tet[from], tet[to]), std::max(tet[from], tet[to])};
            const Index first =
                mesh.nodes.size() + (order - 1) * (std::ranges::lower_bound(edges, edge) - edges.begin());
            for (Index step = 0; step + 1 < order; ++step)
                tet.push_back(first + (tet[from] < tet[to] ? step : order - 2 - step));
        }
    }
}

void add_face_nodes(const TetMesh& mesh, Elements& elements) {
    std::vector<std::pair<Triangle, Index>> sides;  // each with the place of its node among all the tets'
    for (const Tet& tet : mesh.tets) {
        for (const auto& [a, b, c] : tet_faces) {
            sides.emplace_back(Triangle{tet[a], tet[b], tet[c]}, sides.size());
            std::ranges::sort(sides.back().first);
        }
    }
    std::ranges::sort(sides);
    std::vector<Index> middles(sides.size());
    for (std::size_t i = 0; i < sides.size(); ++i) {
        const auto& [face, place] = sides[i];
        if (i == 0 || face != sides[i - 1].first)
            elements.nodes.push_back((mesh.nodes[face[0]] + mesh.nodes[face[1]] + mesh.nodes[face[2]]) / 3.0);
        middles[place] = elements.nodes.size() - 1;
    }
    for (std::size_t place = 0; place < middles.size(); ++place)
        elements.tets[place / 4].push_back(middles[place]);
}

}  // namespace

Elements::Elements(const TetMesh& mesh, Order element_order, std::vector<Parts::Number> tet_parts)
    : order(element_order), nodes(mesh.nodes), parts(std::move(tet_parts)) {
    parts.resize(mesh.tets.size());
    for (const Tet& tet : mesh.tets) tets.emplace_back(tet.begin(), tet.end());
    add_edge_nodes(mesh, *this);
    if (order == Order::cubic) add_face_nodes(mesh, *this);
}

System Elements::assemble(std::span<const Substance> substances) const {
    const std::vector<Lagrange::Pair>& pairs = Lagrange::of(order).pairs;
    System system(nodes, spans_of(tets));
    // Each task fills its own rows.
    constexpr std::size_t tasks = 4;
    parallel::for_each(tasks, [&](std::size_t task) {
        const auto is_own = [&](Index node) { return node / 64 % tasks == task; };
        for (std::size_t t = 0; t < tets.size(); ++t) {
            const std::vector<Index>& tet = tets[t];
            if (std::ranges::none_of(tet, is_own)) continue;
            const auto& [elasticity, density] = substances[parts[t]];
            const double volume = signed_volume(corners(tet));
            const std::array<DVec3, 4> gradients = weight_gradients(corners(tet));
            std::array<DMat3, 16> blocks{};
            for (int pq = 0; pq < 16; ++pq)
                blocks[pq] = elasticity.block(volume * gradients[pq / 4], gradients[pq % 4]);
            for (std::size_t row = 0; row < tet.size(); ++row) {
                for (std::size_t column = 0; is_own(tet[row]) && column < tet.size(); ++column) {
                    if (tet[column] > tet[row]) continue;
                    const Lagrange::Pair& pair = pairs[row * tet.size() + column];
                    const Index at = system.find(tet[row], tet[column]);
                    system.masses[at] += density * volume * pair.mass;
                    DMat3 sum(0);
                    for (const auto& [pq, factor] : pair.stiffness) sum += factor * blocks[pq];
                    system.stiffness.blocks[at] += sum;
                }
            }
        }
    });
    return system;
}

Stencil Elements::stencil(const TetFinder::Place& place) const {
    Stencil terms;
    for (const Index node : tets[place.tet]) {
        const Lagrange::Shape shape = Lagrange::of(order).shape(terms.size(), place.weights);
        DVec3 gradient(0);
        for (int p = 0; p < 4; ++p) gradient += shape.slopes[p] * place.gradients[p];
        terms.push_back(carried_term(node, shape.value, gradient, place.offset));
    }
    return terms;
}

}  // namespace tetrachord::springgen
