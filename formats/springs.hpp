#pragma once

#include <vector>

#include "formats/checks.hpp"

namespace tetrachord {

struct Lattice;

/// The lattice as particles, spring dampers and volume terms. Its elastic energy is
///     sum over springs of k (length - rest)^2 / 2  +  sum over tets of K (V - V0)^2 / (2 V0).
struct Springs {
    std::vector<float> node_masses;  // kg, for each lattice node

    std::vector<Edge> ends;           // lattice nodes; no pair twice
    std::vector<float> rest_lengths;  // m
    std::vector<float> stiffnesses;   // N/m
    std::vector<float> dampers;       // N s/m
    std::vector<Index> batch_starts;  // unused: filled in release 0.1.0's assets, and empty in later ones

    std::vector<float> volume_moduli;  // Pa; K for each lattice tet

    double top_frequency_hz = 0;  // of the network; without its dampers it is stable at pi times this
    double stable_rate_hz = 0;    // the slowest rate at which symplectic Euler is stable, dampers and all
    std::vector<double> frequencies_hz;  // the network's own first ten elastic modes

    [[nodiscard]] bool empty() const { return ends.empty(); }
    [[nodiscard]] Fault fault(const Lattice& lattice) const;

    static void fields(auto& self, auto& visit) {
        visit(self.node_masses, self.ends, self.rest_lengths, self.stiffnesses, self.dampers,
              self.batch_starts, self.volume_moduli, self.top_frequency_hz, self.stable_rate_hz,
              self.frequencies_hz);
    }
};

}  // namespace tetrachord
