// How much an error in a mode's shape or pattern is heard: little among louder modes of about its pitch, and
// fully where it stands alone.
#pragma once

#include "tools/springgen/compact/rows.hpp"

namespace tetrachord::springgen {

/// A mode, as a strike sounds it.
struct Tone {
    double hz = 0;
    double energy = 0;  // over all places and directions, in any unit that the others share
};

struct Audibility {
    /// For each row and tone: the weight of a squared error in its amplitude. Their weighted sum is about the
    /// variance of a band's amplitude, as a share of it, summed over the bands and averaged over the rows.
    Rows weights;

    /// For each row and tone: the energy around the tone's pitch, as a share of its mean over the rows.
    Rows levels;
};

/// `squares` has a column for each tone, of its squared amplitude at each place or in each direction. Nothing
/// is heard below `floor`, a share of the mean energy.
[[nodiscard]] Audibility audibility(std::span<const Tone> tones, const Rows& squares, double floor);

/// Each column's mean.
[[nodiscard]] std::vector<double> column_means(const Rows& rows);

}  // namespace tetrachord::springgen
