#pragma once

#include "formats/asset.hpp"

namespace tetrachord {

/// The edit of one mode, which is all ones if there is none.
[[nodiscard]] Match::Edit edit_of(std::span<const Match::Edit> edits, std::size_t mode);

/// Replaces or adds one. The list stays in order, and keeps none that changes nothing.
void set_edit(std::vector<Match::Edit>& edits, const Match::Edit& edit);

/// Gives a cooked asset these edits in place of its own, in no time. A mode that is muted already stays so.
void apply_edits(Asset& asset, std::vector<Match::Edit> edits);

}  // namespace tetrachord
