#include "tools/springgen/solver/system.hpp"

#include <algorithm>

#include "formats/support/disjoint_sets.hpp"

namespace tetrachord::springgen {

System::System(std::vector<DVec3> nodes, const std::vector<std::span<const Index>>& elements)
    : positions(std::move(nodes)), held(positions.size()) {
    std::vector<std::vector<Index>> elements_at(positions.size());
    for (Index element = 0; element < elements.size(); ++element) {
        for (const Index node : elements[element]) elements_at[node].push_back(element);
    }
    std::vector<Index>& columns = stiffness.columns;
    std::vector<Index> last_row(positions.size(), 0);
    for (Index row = 0; row < positions.size(); ++row) {
        for (const Index element : elements_at[row]) {
            for (const Index node : elements[element]) {
                if (node >= row || last_row[node] == row) continue;
                last_row[node] = row;
                columns.push_back(node);
            }
        }
        std::sort(columns.begin() + stiffness.starts.back(), columns.end());
        columns.push_back(row);
        stiffness.starts.push_back(columns.size());
    }
    stiffness.blocks.assign(columns.size(), DMat3(0));
    masses.assign(columns.size(), 0);
}

Index System::find(Index row, Index column) const {
    const auto first = stiffness.columns.begin();
    return std::lower_bound(first + stiffness.starts[row], first + stiffness.starts[row + 1], column) - first;
}

void System::add_spring(double k, std::span<const Index> nodes, std::span<const DVec3> gradients) {
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        for (std::size_t j = 0; j < nodes.size(); ++j) {
            if (nodes[j] <= nodes[i]) add(nodes[i], nodes[j], outerProduct(k * gradients[i], gradients[j]));
        }
    }
}

Matrix System::times_mass(const Matrix& x) const {
    Matrix y(x.rows, x.cols);
    const std::size_t width = 3 * x.rows;
    const auto add_node = [&](Index to, double mass, Index from) {
        double* __restrict target = y.column(3 * to);
        const double* __restrict source = x.column(3 * from);
        for (std::size_t i = 0; i < width; ++i) target[i] += mass * source[i];
    };
    for (Index row = 0; row < positions.size(); ++row) {
        for (Index at = stiffness.starts[row]; at < stiffness.starts[row + 1]; ++at) {
            if (masses[at] == 0) continue;
            add_node(row, masses[at], stiffness.columns[at]);
            if (stiffness.columns[at] != row) add_node(stiffness.columns[at], masses[at], row);
        }
    }
    return y;
}

BlockMatrix System::shifted(double shift) const {
    BlockMatrix sum = stiffness;
    for (std::size_t at = 0; at < masses.size(); ++at) sum.blocks[at] += DMat3(shift * masses[at]);
    return sum;
}

std::vector<std::vector<Index>> System::parts() const {
    DisjointSets groups(positions.size());
    for (Index row = 0; row < positions.size(); ++row) {
        for (Index at = stiffness.starts[row]; at < stiffness.starts[row + 1]; ++at) {
            if (!held[row] && !held[stiffness.columns[at]]) groups.join(row, stiffness.columns[at]);
        }
    }
    std::vector<std::vector<Index>> members = groups.sets();
    std::erase_if(members, [&](const std::vector<Index>& nodes) {
        return std::ranges::none_of(
            nodes, [&](Index node) { return !held[node] && masses[stiffness.diagonal(node)] > 0; });
    });
    return members;
}

System System::part(const std::vector<Index>& nodes) const {
    constexpr Index absent = ~Index{0};
    std::vector<Index> renamed(positions.size(), absent);
    System out;
    for (const Index node : nodes) {
        renamed[node] = out.positions.size();
        out.positions.push_back(positions[node]);
        if (node >= positions.size() - bubbles) ++out.bubbles;
    }
    out.held.resize(nodes.size());
    for (Index row = 0; row < positions.size(); ++row) {
        if (renamed[row] == absent && !held[row]) continue;
        for (Index at = stiffness.starts[row]; at < stiffness.starts[row + 1]; ++at) {
            const Index column = renamed[stiffness.columns[at]];
            out.anchored |= (column == absent) != (renamed[row] == absent);
            if (column == absent || renamed[row] == absent) continue;
            out.stiffness.columns.push_back(column);
            out.stiffness.blocks.push_back(stiffness.blocks[at]);
            out.masses.push_back(masses[at]);
        }
        if (renamed[row] != absent) out.stiffness.starts.push_back(out.masses.size());
    }
    return out;
}

}  // namespace tetrachord::springgen
