#include "formats/match.hpp"

#include <algorithm>

namespace tetrachord {

Fault Match::fault() const {
    const auto usable = [](const Partial& each) {
        return std::min({each.pitch, each.decay_factor, each.weight}) > 0;
    };
    if (!std::ranges::all_of(partials, usable)) return "a partial is not positive";
    if (partials.size() > 4096 || !std::ranges::is_sorted(partials, {}, &Partial::pitch))
        return "the partials are too many, or out of order";
    if (!std::ranges::all_of(tunings, [](double factor) { return factor > 0.5 && factor < 2; }))
        return "a mode is tuned too far";
    const auto in_range = [](const Edit& each) {
        return each.pitch >= 0.5 && each.pitch <= 2 && each.t60 >= 0.01 && each.t60 <= 100 &&
               each.gain >= 0 && each.gain <= 10;
    };
    if (!std::ranges::all_of(edits, in_range)) return "a mode's edit is out of range";
    return std::ranges::is_sorted(edits, {}, &Edit::mode) ? nullptr : "the edits are out of order";
}

}  // namespace tetrachord
