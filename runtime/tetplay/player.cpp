#include "runtime/tetplay/player.hpp"

#include <algorithm>
#include <cmath>

#include "formats/os/ledger.hpp"
#include "runtime/base/stopwatch.hpp"
#include "runtime/tetplay/launch.hpp"

namespace tetrachord {
namespace {

using Beats = std::chrono::duration<double, std::ratio<1, ticks_per_second>>;

// A slow frame is made up for with several ticks. If the ticks themselves are too slow, the scene slows down.
constexpr double max_beats_owed = 30;
constexpr float max_catching_up_ms = 50;

}  // namespace

Player::Player(PlayOptions options, std::unique_ptr<Session> session)
    : options_(std::move(options)), session_(std::move(session)) {}

Result<std::unique_ptr<Player>> Player::open(const PlayOptions& options) {
    const Result<device::Settings> settings = device_settings(options);
    TETRACHORD_TRY(settings);
    Result<std::unique_ptr<Session>> session = launch(options, true);
    TETRACHORD_TRY(session);
    std::unique_ptr<Player> player(new Player(options, *std::move(session)));

    Result<std::unique_ptr<device::Device>> device =
        device::open(*settings, [self = player.get()](std::span<float> stereo) { self->pull(stereo); });
    TETRACHORD_TRY(device);
    player->device_ = *std::move(device);
    player->told_audible_ = player->audible();
    player->origin_ = Clock::now();
    return player;
}

void Player::pull(std::span<float> stereo) noexcept {
    const Stopwatch stopwatch;
    session_->engine().render(stereo);
    const float beats =
        static_cast<float>(stereo.size()) / 2 * ticks_per_second / static_cast<float>(options_.rate);
    if (beats > 0)
        audio_ms_ = audio_ms_ + std::min(beats, 1.0F) * (stopwatch.milliseconds() / beats - audio_ms_);
}

double Player::beats_due() const {
    return Beats(Clock::now() - origin_).count();
}

void Player::advance() {
    const auto put_off = [&](double beats) { origin_ += std::chrono::round<Clock::duration>(Beats(beats)); };
    if (const double due = beats_due(); due > max_beats_owed) put_off(due);
    const Stopwatch stopwatch;
    while (beats_due() >= 0 && !finished()) {
        beat();
        put_off(1);
        if (stopwatch.milliseconds() > max_catching_up_ms) break;
    }
    tell_of_changes();
}

void Player::beat() {
    skipped_ = paused && !std::exchange(stepping_, false);
    if (skipped_ || (!paused && beats_held_ + 1 < slowness_)) {
        beats_held_ += skipped_ ? 0 : 1;
        session_->hold(!skipped_);
    } else {
        slowness_ = paused ? 1 : static_cast<int>(std::lround(1 / std::clamp(speed, 0.01F, 1.0F)));
        beats_held_ = 0;
        std::ignore = session_->tick(slowness_);  // it is kept as the session's problem
        const Tally& tally = session_->scene().tally;
        cost_ = {tally.collision_ms, tally.oscillation_ms, audio_ms_, cost_.render};
        if (!options_.stats.empty() && session_->running()) statistics_.record(*session_, cost_);
        std::ignore = trace_.record(*session_);  // `close` tells of a failure
    }
    if (session_->running()) ++beats_played_;
}

void Player::tell_of_changes() {
    if (std::exchange(told_generation_, session_->generation()) != session_->generation() &&
        !options_.quiet) {
        tell_user("reloaded " + options_.scene);
    }
    if (const bool now = audible(); std::exchange(told_audible_, now) != now)
        tell_user(device::describe_change(now));
    const std::string problem = session_->problem() ? session_->problem()->message() : "";
    if (std::exchange(told_problem_, problem) != problem && !problem.empty()) tell_user(problem);
}

float Player::blend() const {
    if (paused || skipped_) return 1;
    return static_cast<float>(std::clamp((beats_held_ + 1 + beats_due()) / slowness_, 0.0, 1.0));
}

bool Player::finished() const {
    return options_.seconds &&
           Beats(static_cast<double>(beats_played_)) >= std::chrono::duration<double>(*options_.seconds);
}

std::chrono::duration<double> Player::slack() const {
    return Beats(std::max(0.0, -beats_due()));
}

void Player::record_render_time(float milliseconds) {
    cost_.render = milliseconds;
}

Meters Player::meters() const {
    const sound::Statistics sound = session_->engine().statistics();
    return {cost_, static_cast<int>(sound.voices_running), sound.peak, device_->underruns()};
}

Status Player::close() {
    TETRACHORD_TRY(check_claims());
    TETRACHORD_TRY(trace_.commit(*session_));
    if (!options_.stats.empty())
        TETRACHORD_TRY(statistics_.write(options_.stats, *session_, device_->underruns()));
    // A run of a set length may have had no one watching it.
    if (!finished() || !session_->problem()) return {};
    return Error{options_.scene, "the scene ended with the fault above", ""};
}

}  // namespace tetrachord
