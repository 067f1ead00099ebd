// How each mode's pitch follows Poisson's ratio, with no eigensolve.
#pragma once

#include "formats/asset.hpp"

namespace tetrachord::springgen {

/// For each mode, the derivative of its log frequency by Poisson's ratio. For one material with no grain.
[[nodiscard]] std::vector<double> poisson_slopes(const Asset& asset);

/// Changes the ratio, moves the modes to first order, and puts them back in order.
void change_poisson(Asset& asset, std::span<const double> slopes, double change);

}  // namespace tetrachord::springgen
