// Plays one scene live: keeps its ticks in step with the audio clock, and its sound flowing to the device.
#pragma once

#include <chrono>
#include <memory>

#include "runtime/device/device.hpp"
#include "runtime/script/session.hpp"
#include "runtime/tetplay/options.hpp"
#include "runtime/tetplay/spring_trace.hpp"
#include "runtime/tetplay/statistics.hpp"

namespace tetrachord {

struct Meters {
    FrameCost cost;
    int voices = 0;  // that are sounding
    float peak = 0;  // of the latest output, 1 being full scale
    std::uint64_t underruns = 0;
};

class Player {
public:
    /// Runs the script, and starts the device. Meshes cook while the caller goes on calling `advance`.
    static Result<std::unique_ptr<Player>> open(const PlayOptions& options);

    [[nodiscard]] Session& session() { return *session_; }

    /// Runs the ticks that are due, and reloads what has been saved. Call it once for each drawn frame.
    void advance();

    /// How far the present lies from each entity's previous pose to its pose, from 0 to 1.
    [[nodiscard]] float blend() const;

    /// One tick, while paused.
    void step() { stepping_ = true; }

    /// Whether --seconds have been played.
    [[nodiscard]] bool finished() const;

    /// Whether there is a sound device.
    [[nodiscard]] bool audible() const { return device_->audible(); }

    /// How long until another tick is due, for a loop that has nothing to draw.
    [[nodiscard]] std::chrono::duration<double> slack() const;

    void record_render_time(float milliseconds);
    [[nodiscard]] Meters meters() const;

    /// Writes --stats and --csv, if they were asked for.
    Status close();

    bool paused = false;
    float speed = 1;  // below 1 for slow motion, which goes at the nearest of 1/2, 1/3, 1/4 and so on

private:
    using Clock = std::chrono::steady_clock;

    Player(PlayOptions options, std::unique_ptr<Session> session);
    void beat();
    void pull(std::span<float> stereo) noexcept;
    void tell_of_changes();
    [[nodiscard]] double beats_due() const;

    PlayOptions options_;
    std::unique_ptr<Session> session_;
    Statistics statistics_;
    SpringTrace trace_{options_.csv};
    FrameCost cost_;
    std::atomic<float> audio_ms_{0};

    Clock::time_point origin_ = Clock::now();  // when the next beat is due
    std::int64_t beats_played_ = 0;
    int slowness_ = 1;    // of the last tick
    int beats_held_ = 0;  // since it
    bool stepping_ = false;
    bool skipped_ = false;  // the last beat was paused

    int told_generation_ = 0;
    bool told_audible_ = false;
    std::string told_problem_;
    std::unique_ptr<device::Device> device_;  // last, so that it stops pulling first
};

}  // namespace tetrachord
