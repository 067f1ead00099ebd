#pragma once

#include <vector>

#include "formats/modes.hpp"

namespace tetrachord {

/// How far a real object's flaws part the modes that its symmetry would make equal, so that they beat.
/// It has no unit, so a change of size or material leaves it alone.
struct Imperfection {
    static constexpr double largest = 0.05;

    double share = -1;             // of a pair's frequency; negative if no cook has set it
    std::vector<float> detunings;  // for every solved mode, the factor on its frequency when it rings

    [[nodiscard]] double ringing_hz(const Modes& modes, std::size_t mode) const {
        return modes.frequencies_hz[mode] * (mode < detunings.size() ? detunings[mode] : 1.0F);
    }

    [[nodiscard]] bool empty() const { return share < 0; }
    [[nodiscard]] Fault fault(const Modes& modes) const {
        if (share > largest) return "the imperfection is too large";
        if (detunings.size() != modes.count()) return "there is not one detuning for each mode";
        // A Match's edits are in them too, and those reach an octave.
        const auto in_reach = [](float factor) {
            return factor > (1 - largest) / 2 && factor < 2 * (1 + largest);
        };
        return std::ranges::all_of(detunings, in_reach) ? nullptr : "a mode is detuned too far";
    }

    static void fields(auto& self, auto& visit) { visit(self.share, self.detunings); }
};

}  // namespace tetrachord
