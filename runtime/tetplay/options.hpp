// What the command line asks of tetplay when it plays a scene.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "formats/os/files.hpp"
#include "runtime/base/events.hpp"

namespace tetrachord {

struct PlayOptions {
    std::string scene;  // a demo's name or a script's path; empty for the menu
    Path mesh;          // the user's own object, which the script finds in `options.mesh`
    std::optional<double> seconds;

    int rate = default_sample_rate;
    std::uint64_t seed = 0;
    double gain_db = 0;
    std::optional<std::uint32_t> mode_budget;  // 0 for no limit

    std::string backend = "auto";
    std::optional<double> latency_ms;
    bool window = true;

    Path wav;
    Path stems;
    Path stats;
    Path csv;
    Path screenshot;
    Path video;
    int width = 1280;  // of the window, screenshot or video
    int height = 720;

    bool quiet = false;  // no progress
    Path cache;          // empty for the user's own

    [[nodiscard]] bool pictured() const { return !screenshot.empty() || !video.empty(); }
    [[nodiscard]] bool offline() const { return pictured() || !wav.empty() || !stems.empty(); }
};

}  // namespace tetrachord
