#pragma once

#include <vector>

namespace tetrachord {

struct Asset;

/// The factor on each solved mode's radiation efficiency if its frequency is multiplied by `ratio` and the
/// body stays as it is. It is an estimate, which takes up to some tens of milliseconds. The asset needs its
/// acoustics.
[[nodiscard]] std::vector<double> efficiency_factors(const Asset& asset, double ratio);

}  // namespace tetrachord
