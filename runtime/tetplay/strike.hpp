// `tetplay strike`: one asset, hung free and tapped.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/material.hpp"
#include "formats/os/files.hpp"
#include "runtime/device/device.hpp"

namespace tetrachord::tetplay {

struct StrikeOptions {
    Path asset;                     // or a folder of them
    Path wav;                       // --wav; empty to play live
    std::optional<DVec3> at;        // --at, in the asset's own coordinates, as exports have them
    std::optional<DVec3> listener;  // --listener, likewise
    double speed = 1;               // --speed, m/s
    std::optional<Material> with;   // --with; steel if absent
    double ball = 0.005;            // --ball, the striker's diameter in m
    std::optional<double> seconds;  // --seconds; if absent, until it has rung out
    double gain_db = 0;             // --gain
    std::uint64_t seed = 0;         // --seed
    device::Settings output;        // --rate, --backend, --latency

    int variations = 0;  // --variations: this many different hits, into `folder`
    Path folder;         // -o; if empty, `wav` without its extension, or else the asset's name and a word
    int bits = 0;        // --bits: 16, 24, or 32 for float; 0 for float alone and 24 for a bank

    bool loops = false;                                    // --loops: of scraping and rolling, into `folder`
    std::vector<double> loop_speeds{0.1, 0.25, 0.6, 1.5};  // --speeds, m/s
    std::optional<Material> on;                            // --on, the floor; stone if absent

    /// Whether an asset gets a folder of sounds.
    [[nodiscard]] bool bank() const { return variations > 0 || loops; }
};

/// Reports on standard error what it wrote.
Status run_strike(const StrikeOptions& options);

}  // namespace tetrachord::tetplay
