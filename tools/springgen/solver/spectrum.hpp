// The lowest elastic modes of a system with any number of separate parts.
#pragma once

#include "tools/springgen/solver/lanczos.hpp"

namespace tetrachord::springgen {

/// Which modes to solve: those below `max_hz`, but at least `least` and at most `most`. Those below `min_hz`
/// must be found on the way up, so a number of them do not count towards `most`.
struct Wanted {
    std::size_t least = 0;
    std::size_t most = 0;
    double max_hz = 0;
    double min_hz = 0;
    std::size_t most_below = 0;

    [[nodiscard]] static Wanted lowest(std::size_t count) { return {count, count}; }

    /// The most that may be solved, given the lowest frequencies.
    [[nodiscard]] std::size_t limit(const std::vector<double>& frequencies_hz) const;

    /// How many of some ascending frequencies are to be solved.
    [[nodiscard]] std::size_t among(const std::vector<double>& frequencies_hz) const;
};

struct Spectrum {
    std::vector<double> frequencies_hz;  // ascending
    std::vector<float> shapes;           // mass-normalised, as shapes[(3 node + axis) count + mode]
    double complete_to_hz = 0;           // no mode below this is missing
    std::size_t unknowns = 0;
    Work work;

    [[nodiscard]] std::size_t count() const { return frequencies_hz.size(); }
    [[nodiscard]] DVec3 shape(std::size_t mode, Index node) const {
        const std::size_t at = 3 * count() * node + mode;
        return {shapes[at], shapes[at + count()], shapes[at + 2 * count()]};
    }
};

/// Each part is solved by itself, so that it loses its own six rigid modes and copies of it hide nothing.
[[nodiscard]] Spectrum solve_spectrum(System system, const Wanted& wanted);

}  // namespace tetrachord::springgen
