#pragma once

#include <vector>

#include "formats/checks.hpp"

namespace tetrachord {

/// How the modes were tuned, to a recording or by hand, for later cooks to do again. The modes, the
/// imperfection and the acoustics already hold the result. It has no unit, so a change of size or material
/// leaves it alone.
struct Match {
    /// A recorded partial that a mode was given.
    struct Partial {
        double pitch = 0;         // its frequency, times the longest side, over sqrt(young / density)
        double decay_factor = 1;  // on the decay that the material and the air account for
        double weight = 1;        // from 0 to 1, by how clearly it was heard

        static void fields(auto& self, auto& visit) { visit(self.pitch, self.decay_factor, self.weight); }
    };

    /// Factors on one mode, on top of any match.
    struct Edit {
        Index mode = 0;  // counted from 0; it need not have been solved
        double pitch = 1;
        double t60 = 1;
        double gain = 1;  // 0 mutes it

        bool operator==(const Edit&) const = default;
        static void fields(auto& self, auto& visit) { visit(self.mode, self.pitch, self.t60, self.gain); }
    };

    std::vector<Partial> partials;  // ascending
    std::vector<double> tunings;    // the factor that the partials put on each solved mode's frequency
    std::vector<Edit> edits;        // by ascending mode

    [[nodiscard]] bool empty() const { return partials.empty() && edits.empty(); }
    [[nodiscard]] Fault fault() const;

    static void fields(auto& self, auto& visit) { visit(self.partials, self.tunings, self.edits); }
};

}  // namespace tetrachord
