#include "tools/springgen/fem/elements.hpp"

#include <algorithm>

#include "tools/parallel/parallel.hpp"

namespace tetrachord::springgen {
namespace {

template <std::size_t N>
std::array<Index, N> sorted_nodes(const Tet& tet, std::array<Index, N> corners) {
    for (Index& corner : corners) corner = tet[corner];
    std::ranges::sort(corners);
    return corners;
}

/// Puts a node in the middle of each of the `cells`, edges or faces, of the tets that are `chosen`. Every tet
/// that has the cell gets the node, with `function_of` the tet and the cell's number in it.
template <std::size_t N, std::size_t Count>
void add_cell_nodes(const TetMesh& mesh, const std::array<std::array<Index, N>, Count>& cells,
                    const std::vector<bool>& chosen, Elements& elements, auto function_of) {
    std::vector<std::array<Index, N>> all;
    for (std::size_t t = 0; t < chosen.size(); ++t) {
        for (std::size_t i = 0; chosen[t] && i < Count; ++i)
            all.push_back(sorted_nodes(mesh.tets[t], cells[i]));
    }
    std::ranges::sort(all);
    all.erase(std::ranges::unique(all).begin(), all.end());
    const std::size_t first = elements.nodes.size();
    for (const std::array<Index, N>& cell : all) {
        DVec3& middle = elements.nodes.emplace_back(0);
        for (const Index node : cell) middle += mesh.nodes[node] / static_cast<double>(N);
    }
    for (std::size_t t = 0; t < mesh.tets.size(); ++t) {
        for (std::size_t i = 0; i < Count; ++i) {
            const auto found = std::ranges::equal_range(all, sorted_nodes(mesh.tets[t], cells[i]));
            if (found.empty()) continue;
            elements.tets[t].push_back(first + (found.begin() - all.begin()));
            elements.functions[t].push_back(function_of(mesh.tets[t], i));
        }
    }
}

}  // namespace

Elements::Elements(const TetMesh& mesh, std::vector<Parts::Number> tet_parts, const std::vector<bool>& cubic)
    : nodes(mesh.nodes), functions(mesh.tets.size(), {0, 1, 2, 3}), parts(std::move(tet_parts)) {
    parts.resize(mesh.tets.size());
    for (const Tet& tet : mesh.tets) tets.emplace_back(tet.begin(), tet.end());
    add_cell_nodes(mesh, tet_edges, std::vector(mesh.tets.size(), true), *this,
                   [](const Tet&, std::size_t edge) { return Basis::first_middle + edge; });
    first_bubble = nodes.size();
    // An edge's bubble is odd, so all tets must see it from the same end.
    add_cell_nodes(mesh, tet_edges, cubic, *this, [](const Tet& tet, std::size_t edge) {
        return Basis::first_edge_bubble + 2 * edge +
               (tet[tet_edges[edge][0]] < tet[tet_edges[edge][1]] ? 0 : 1);
    });
    add_cell_nodes(mesh, tet_faces, cubic, *this,
                   [](const Tet&, std::size_t face) { return Basis::first_face_bubble + face; });
}

System Elements::assemble(std::span<const Substance> substances) const {
    const Basis& basis = Basis::of(Order::cubic);
    System system(nodes, spans_of(tets));
    system.bubbles = nodes.size() - first_bubble;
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
                    const Basis::Pair& pair =
                        basis.pairs[functions[t][row] * basis.size() + functions[t][column]];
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
        const Basis::Shape shape =
            Basis::of(Order::cubic).shape(functions[place.tet][terms.size()], place.weights);
        DVec3 gradient(0);
        for (int p = 0; p < 4; ++p) gradient += shape.slopes[p] * place.gradients[p];
        terms.push_back(carried_term(node, shape.value, gradient, place.offset));
    }
    return terms;
}

}  // namespace tetrachord::springgen
