// The modes that were not solved: which those are, and the statistical bands that stand for the audible ones.
#pragma once

#include <vector>

#include "formats/checks.hpp"

namespace tetrachord {

struct Acoustics;
struct Surface;

/// Empty if the solved modes are simply the body's lowest, as many as were wanted.
struct Coverage {
    double left_out_hz = 0;  // the highest of the lowest modes, which were too low to keep; or 0
    std::vector<float>
        complete_to_hz;  // for each vertex of the Surface, where its part has a limit of its own

    [[nodiscard]] bool empty() const { return left_out_hz == 0 && complete_to_hz.empty(); }
    [[nodiscard]] Fault fault(const Surface& surface) const;

    static void fields(auto& self, auto& visit) { visit(self.left_out_hz, self.complete_to_hz); }
};

/// One resonator that stands for some of a band's modes. Along a direction, its mass-normalised shape is
///     sqrt(2 share Tail::strength) cos(wavevector . x + phase).
struct TailResonator {
    float frequency_hz = 0;
    float decay_rate = 0;      // 1/s, of amplitude: the material's and radiation's together
    float radiation_rate = 0;  // 1/s: radiation's part of that
    float modes = 1;           // how many it stands for
    float share = 0;           // of its band's strength
    float normal_square = 0;   // m^2/kg: one mode's squared normal motion, integrated over the surface
    Vec3 wavevector{0};        // rad/m, local
    float phase = 0;           // rad
    std::uint8_t group = 0;
    std::uint8_t band = 0;

    /// As Acoustics' patterns, but the root mean square over all directions.
    [[nodiscard]] float rms_pattern() const noexcept;

    static void fields(auto& self, auto& visit) {
        visit(self.frequency_hz, self.decay_rate, self.radiation_rate, self.modes, self.share,
              self.normal_square, self.wavevector, self.phase, self.group, self.band);
    }
};

/// The unsolved modes in third-octave bands. Separate parts that are alike form a group and share resonators.
struct Tail {
    static constexpr std::size_t max_bands = 30;
    static constexpr std::size_t max_groups = 4;
    static constexpr std::size_t max_resonators = 2048;
    static constexpr float level_steps = 4;    // to each doubling of a strength
    static constexpr float pattern_unit = 48;  // stands for the root mean square

    std::vector<float> edges_hz;            // of the bands, ascending
    std::vector<TailResonator> resonators;  // ascending

    // For each vertex of the Surface.
    std::vector<std::uint8_t> groups;
    std::vector<Vec3> axes;  // unit, local: through the wall, which is the way that it bends

    // Strengths, as levels[(vertex band_count() + band) 2 + way], along the axis and then across it. Level
    // 255 is `top_strength`, and 0 is none.
    std::vector<std::uint8_t> levels;
    float top_strength = 0;  // 1/kg

    // On the nodes of the Acoustics' grid, as patterns[(node group_count + group) band_count() + band].
    Index group_count = 0;
    std::vector<std::uint8_t> patterns;

    [[nodiscard]] std::size_t band_count() const noexcept { return edges_hz.size() - 1; }

    /// The sum of the squared shapes of a band's modes along a unit direction, in 1/kg. It is four times the
    /// band's width in hertz times the real part of the point mobility.
    [[nodiscard]] float strength(std::size_t vertex, std::size_t band, Vec3 direction_local) const noexcept;

    /// How many modes the resonators stand for, with one part of each group counted.
    [[nodiscard]] double mode_count() const noexcept;

    [[nodiscard]] bool empty() const { return resonators.empty(); }
    [[nodiscard]] Fault fault(const Surface& surface, const Acoustics& acoustics) const;

    static void fields(auto& self, auto& visit) {
        visit(self.edges_hz, self.resonators, self.groups, self.axes, self.levels, self.top_strength,
              self.group_count, self.patterns);
    }
};

struct Asset;

/// The real part of the point mobility at a vertex of the Surface along a unit direction, in m/(N s), as a
/// mean between two frequencies. It counts the solved modes and the tail, and no rigid motion. Any thread.
[[nodiscard]] double point_mobility(const Asset& asset, std::size_t vertex, Vec3 direction_local,
                                    double from_hz, double to_hz) noexcept;

}  // namespace tetrachord
