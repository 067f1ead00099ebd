#include "formats/springs.hpp"

#include "formats/shape.hpp"

namespace tetrachord {

Fault Springs::fault(const Lattice& lattice) const {
    const std::size_t count = ends.size();
    if (node_masses.size() != lattice.mesh.nodes.size() || volume_moduli.size() != lattice.mesh.tets.size() ||
        rest_lengths.size() != count || stiffnesses.size() != count || dampers.size() != count) {
        return "the arrays differ in length";
    }
    if (!all_below(ends, node_masses.size())) return "a spring names a node that does not exist";
    if (!all_positive(node_masses)) return "a mass is not positive";
    if (!all_positive(rest_lengths) || !all_positive(stiffnesses) || !none_negative(dampers)) {
        return "a length, stiffness or damper is not positive";
    }
    return stable_rate_hz > 0 ? nullptr : "the step rate is not positive";
}

}  // namespace tetrachord
