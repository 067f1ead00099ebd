// A small asset stores its mode shapes in a few hundred rows, and gives each vertex a weighted sum of three.
#pragma once

#include <vector>

#include "formats/checks.hpp"

namespace tetrachord {

struct Blends {
    /// A row in the low 10 bits, and above them a signed weight.
    using Term = std::int16_t;
    using Blend = std::array<Term, 3>;

    static constexpr int row_bits = 10;
    static constexpr std::size_t max_rows = 1 << row_bits;
    static constexpr int max_weight = 31;
    static constexpr float weight_unit = 24;  // stands for 1

    std::vector<Blend> of_vertices;

    [[nodiscard]] static Term term(Index row, int weight) {
        return static_cast<Term>(weight * (1 << row_bits) + static_cast<int>(row));
    }
    [[nodiscard]] static Index row(Term term) { return static_cast<Index>(term) % max_rows; }
    [[nodiscard]] static float weight(Term term) {
        return static_cast<float>(term >> row_bits) * (1 / weight_unit);
    }

    [[nodiscard]] bool empty() const { return of_vertices.empty(); }

    /// Modes::fault checks them.
    [[nodiscard]] static Fault fault() { return nullptr; }

    static void fields(auto& self, auto& visit) { visit(self.of_vertices); }
};

}  // namespace tetrachord
