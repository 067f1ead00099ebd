// Tunes an asset to a recording of the real object: its material first, and then mode by mode.
#pragma once

#include <string>

#include "formats/asset.hpp"
#include "tools/springgen/acoustics/compression.hpp"
#include "tools/springgen/match/pairing.hpp"
#include "tools/springgen/match/recording.hpp"

namespace tetrachord::springgen {

/// One cook's match: to a new strike, or else to the one that the asset keeps, if any. Call its steps in
/// order.
class Matcher {
public:
    /// Takes the earlier tuning off the modes. A strike with no partials drops the asset's match.
    Matcher(Asset& asset, const std::optional<RecordedStrike>& strike);

    /// Once the modes are solved. If the strike is new, it stiffens the materials, and the modes must then be
    /// rescaled, or solved again. It may then be called again.
    Status fit_stiffness();
    [[nodiscard]] bool is_new() const { return !recorded_.empty(); }

    /// Pairs the partials with the modes, and moves those.
    Status tune_frequencies();

    /// Once radiation is known, for each mode. If the strike is new, it also sets the materials' damping.
    void tune_decays(std::span<Partial> modes);

    /// What was fitted, for a person; nothing unless the strike is new.
    std::vector<std::string> lines;

private:
    Status pair_new_strike(std::span<const SpectralLine> modes);
    void fit_decays(std::span<Partial> modes);
    [[nodiscard]] std::vector<SpectralLine> mode_lines() const;
    [[nodiscard]] std::vector<SpectralLine> kept_lines() const;
    [[nodiscard]] double pitch_scale() const;

    Asset& asset_;
    double strike_seconds_ = 0;
    std::vector<RecordedPartial>
        recorded_;  // of a new strike; once paired, one for each that the asset keeps
    double pitch_factor_ = 1;
    bool poisson_moved_ = false;
    std::vector<Pair> pairs_;
};

}  // namespace tetrachord::springgen
