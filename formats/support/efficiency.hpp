#pragma once

#include <vector>

namespace tetrachord {

struct Asset;
struct TailResonator;

/// The factor on each solved mode's radiation efficiency if its frequency is multiplied by `ratio` and the
/// body stays as it is. Where the asset's curves do not give it, it is an estimate, which takes up to some
/// tens of milliseconds. The asset needs its acoustics.
[[nodiscard]] std::vector<double> efficiency_factors(const Asset& asset, double ratio);

/// The same for one of the tail's resonators.
[[nodiscard]] double efficiency_factor(const TailResonator& resonator, double ratio);

}  // namespace tetrachord
