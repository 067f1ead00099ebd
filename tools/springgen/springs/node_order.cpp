// The order of nodes in memory.
#include <algorithm>

#include "tools/springgen/springs/linkage.hpp"

namespace tetrachord::springgen {
namespace {

std::uint64_t z_order(const DVec3& unit_position) {
    const glm::u64vec3 cell(unit_position * double((1 << 21) - 1));
    std::uint64_t code = 0;
    for (int bit = 0; bit < 63; ++bit) code |= (cell[bit % 3] >> (bit / 3) & 1) << bit;
    return code;
}

}  // namespace

void order_nodes(TetMesh& lattice) {
    const DAabb box = DAabb::around(lattice.nodes);
    const double side = std::max({box.size().x, box.size().y, box.size().z});
    std::vector<std::pair<std::uint64_t, Index>> order;
    order.reserve(lattice.nodes.size());
    for (const DVec3& node : lattice.nodes)
        order.emplace_back(z_order((node - box.lower) / side), order.size());
    std::ranges::sort(order);

    const std::vector<DVec3> old = lattice.nodes;
    std::vector<Index> renamed(old.size());
    for (Index place = 0; place < old.size(); ++place) {
        lattice.nodes[place] = old[order[place].second];
        renamed[order[place].second] = place;
    }
    for (Tet& tet : lattice.tets) {
        for (Index& node : tet) node = renamed[node];
    }
}

}  // namespace tetrachord::springgen
