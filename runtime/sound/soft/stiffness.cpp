#include "runtime/sound/soft/stiffness.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/base/random.hpp"

namespace tetrachord::sound {
namespace {

DMat3 cross_matrix(DVec3 v) {
    return {0, v.z, -v.y, -v.z, 0, v.x, v.y, -v.x, 0};
}

}  // namespace

Stiffness::Stiffness(const SoftNetwork& network, std::span<const Index> held) : rows(network.masses.size()) {
    for (const float mass : network.masses) scales.push_back(1 / std::sqrt(double{mass}));
    for (const Index node : held) scales[node] = 0;
    for (std::size_t i = 0; i < network.springs.size(); ++i) {
        const double stiffness = network.springs[i].stiffness;
        add_spring(network.springs[i].ends,
                   DMat3(stiffness) - taut_block(network, i, network.bonded ? 0 : stiffness));
    }
    for (const auto& [nodes, modulus] : network.cells) {
        if (modulus == 0) continue;
        const auto side = [&, tet = nodes](int corner) {
            return DVec3(network.positions[tet[corner]]) - DVec3(network.positions[tet[0]]);
        };
        const DMat3 sides(side(1), side(2), side(3));
        const DMat3 slopes = transpose(inverse(sides));
        const std::array<DVec3, 4> gradients{-(slopes * DVec3(1)), slopes[0], slopes[1], slopes[2]};
        for (int i = 0; i < 16; ++i)
            add(nodes[i / 4], nodes[i % 4],
                outerProduct(gradients[i / 4], gradients[i % 4]) *
                    (modulus * std::abs(determinant(sides)) / 6));
    }
    for (const auto& [nodes, gradients, stiffness] : network.linear_terms) {
        for (std::size_t i = 0; i < nodes.size(); ++i) {
            for (std::size_t j = 0; j < nodes.size(); ++j)
                add(nodes[i], nodes[j],
                    outerProduct(DVec3(gradients[i]), DVec3(gradients[j])) * double{stiffness});
        }
    }
    if (network.bonded) free_neighbourhoods(network);
}

void Stiffness::add(Index row, Index column, const DMat3& block) {
    rows[row].try_emplace(column, 0.0).first->second += block * (scales[row] * scales[column]);
}

void Stiffness::add_spring(const Edge& ends, const DMat3& block) {
    for (int i = 0; i < 4; ++i) add(ends[i / 2], ends[i % 2], i / 2 == i % 2 ? block : -block);
}

DMat3 Stiffness::taut_block(const SoftNetwork& network, std::size_t spring, double tension) {
    const auto [a, b] = network.springs[spring].ends;
    const DVec3 span = DVec3(network.positions[b]) - DVec3(network.positions[a]);
    return (DMat3(1) - outerProduct(span, span) / std::max(dot(span, span), 1e-30)) * tension;
}

/// Takes out the energy that each neighbourhood sheds by turning as suits it best.
void Stiffness::free_neighbourhoods(const SoftNetwork& network) {
    std::vector<std::map<Index, DVec3>> levers(rows.size());
    std::vector<DMat3> resistances(rows.size(), DMat3(0));
    for (const SoftNetwork::Spring& bond : network.springs) {
        for (int end = 0; end < 2; ++end) {
            const Index own = bond.ends[end];
            const DVec3 span = DVec3(network.positions[bond.ends[1 - end]]) - DVec3(network.positions[own]);
            const DVec3 lever = span * (bond.stiffness / 2.0);
            levers[own].try_emplace(bond.ends[1 - end], 0.0).first->second += lever;
            levers[own].try_emplace(own, 0.0).first->second -= lever;
            resistances[own] += DMat3(dot(lever, span)) - outerProduct(lever, span);
        }
    }
    for (std::size_t node = 0; node < rows.size(); ++node) {
        // Bonds in one line do not resist a turn about it. A little more resistance outweighs the rounding.
        const DMat3& resistance = resistances[node];
        const double trace = resistance[0][0] + resistance[1][1] + resistance[2][2];
        if (trace == 0) continue;
        const DMat3 give = inverse(resistance + DMat3(1e-7 * trace));
        for (const auto& [row, first] : levers[node]) {
            for (const auto& [column, second] : levers[node])
                add(row, column, cross_matrix(first) * give * cross_matrix(second));
        }
    }
}

double Stiffness::top_omega() const {
    constexpr int iterations = 80;
    constexpr double margin = 1.02;
    std::vector<std::pair<Edge, Mat3>> blocks;  // in one array, since they are read so often
    double largest = 1;
    for (Index row = 0; row < rows.size(); ++row) {
        if (const auto own = rows[row].find(row); own != rows[row].end())
            largest = std::max(largest, own->second[0][0] + own->second[1][1] + own->second[2][2]);
    }
    for (Index row = 0; row < rows.size(); ++row) {
        for (const auto& [column, block] : rows[row]) {
            if (column <= row)
                blocks.push_back({{row, column}, block / (column < row ? largest : 2 * largest)});
        }
    }
    Random random(1);
    std::vector<Vec3> motion(rows.size());
    for (Vec3& node : motion) node = {random.uniform(-1, 1), random.uniform(-1, 1), random.uniform(-1, 1)};
    float norm = 1;
    for (int iteration = 0; iteration < iterations && norm > 0; ++iteration) {
        std::vector<Vec3> next(motion.size(), Vec3(0));
        for (const auto& [nodes, block] : blocks) {
            next[nodes[0]] += block * motion[nodes[1]];
            next[nodes[1]] += motion[nodes[0]] * block;
        }
        float squares = 0;
        for (std::size_t i = 0; i < next.size(); ++i) {
            motion[i] = next[i] / norm;
            squares += dot(motion[i], motion[i]);
        }
        norm = std::sqrt(squares);
    }
    return std::max(1.0, margin * std::sqrt(norm * largest));
}

}  // namespace tetrachord::sound
