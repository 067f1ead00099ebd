// Which modes an asset keeps: taking in those of a solve, and dropping those that are no longer wanted.
#pragma once

#include "tools/springgen/models/model.hpp"

namespace tetrachord::springgen {

/// Whether the modes that the asset has will do, with no solve.
[[nodiscard]] bool has_all(const Asset& asset, const Wanted& wanted);

/// Takes a solve's modes. Those that the asset already has stay as they are, up to a gap in the spectrum.
void store_modes(Asset& asset, const Problem& problem, const Vibration& vibration);

void drop_unwanted(Asset& asset, Wanted wanted);

/// What there is to say about how the modes sit in the range of hearing; empty if nothing.
[[nodiscard]] std::string range_warning(const Asset& asset, const Options& options);
[[nodiscard]] bool is_range_warning(const std::string& warning);

}  // namespace tetrachord::springgen
