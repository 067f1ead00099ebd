#include "formats/support/mode_edits.hpp"

#include <algorithm>

namespace tetrachord {
namespace {

/// A resonator rings at its first member's pitch and decay, so an edited mode can share none.
void unmerge(Acoustics& acoustics, Index member) {
    std::vector<Index>& starts = acoustics.member_starts;
    for (const Index start : {member, member + 1}) {
        const auto place = std::ranges::lower_bound(starts, start);
        if (*place != start) starts.insert(place, start);
    }
}

}  // namespace

Match::Edit edit_of(std::span<const Match::Edit> edits, std::size_t mode) {
    const auto found = std::ranges::find(edits, mode, &Match::Edit::mode);
    return found == edits.end() ? Match::Edit{static_cast<Index>(mode)} : *found;
}

void set_edit(std::vector<Match::Edit>& edits, const Match::Edit& edit) {
    std::erase_if(edits, [&](const Match::Edit& each) { return each.mode == edit.mode; });
    if (edit != Match::Edit{edit.mode})
        edits.insert(std::ranges::lower_bound(edits, edit.mode, {}, &Match::Edit::mode), edit);
}

void apply_edits(Asset& asset, std::vector<Match::Edit> edits) {
    Acoustics& acoustics = asset.acoustics;
    for (std::size_t mode = 0; mode < acoustics.decay_rates.size(); ++mode) {
        const Match::Edit before = edit_of(asset.match.edits, mode);
        const Match::Edit now = edit_of(edits, mode);
        if (now == before) continue;
        if (asset.imperfection.empty()) asset.imperfection = {0, std::vector<float>(asset.modes.count(), 1)};
        asset.imperfection.detunings[mode] *= static_cast<float>(now.pitch / before.pitch);
        acoustics.decay_rates[mode] *= static_cast<float>(before.t60 / now.t60);
        const auto member =
            static_cast<Index>(std::ranges::find(acoustics.members, mode) - acoustics.members.begin());
        if (member == acoustics.members.size()) continue;
        unmerge(acoustics, member);
        if (before.gain > 0) acoustics.pattern_scales[member] *= static_cast<float>(now.gain / before.gain);
    }
    asset.match.edits = std::move(edits);
}

}  // namespace tetrachord
