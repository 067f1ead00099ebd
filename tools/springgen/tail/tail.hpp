// The stage of a cook that carries the band above the solved modes. docs/tail.md describes the method.
#pragma once

#include "formats/asset.hpp"

namespace tetrachord::springgen {

/// The wall of the shell model, which is not the solid's.
struct ShellWall {
    double thickness = 0;  // m; 0 for any other model
    bool sheets = false;   // or else a closed body's skin
};

/// For an asset that has its modes and acoustics. Empty if every audible mode is solved. Repeatable; any
/// thread.
[[nodiscard]] Tail cook_tail(const Asset& asset, const ShellWall& shell = {});

}  // namespace tetrachord::springgen
