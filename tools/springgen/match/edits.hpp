// --mute, --retune and --lengthen: changes by hand to single modes.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "formats/match.hpp"
#include "formats/result.hpp"

namespace tetrachord::springgen {

/// Modes count from 1 in text, and from 0 here.
struct EditRequests {
    std::optional<std::set<Index>> muted;  // in place of those that are
    std::map<Index, double> pitches;
    std::map<Index, double> t60s;

    /// "2,5" or "none".
    Status read_muted(std::string_view text);

    // "3=1.02"
    Status read_pitch(std::string_view text);
    Status read_t60(std::string_view text);

    /// Text that differs whenever they do.
    [[nodiscard]] std::string recipe() const;

    [[nodiscard]] std::vector<Match::Edit> laid_over(std::vector<Match::Edit> edits) const;
};

}  // namespace tetrachord::springgen
