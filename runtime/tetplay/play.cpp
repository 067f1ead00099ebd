#include "runtime/tetplay/play.hpp"

#include <fmt/core.h>

#include <cmath>
#include <csignal>
#include <thread>

#include "formats/os/ledger.hpp"
#include "runtime/base/stopwatch.hpp"
#include "runtime/tetplay/launch.hpp"
#include "runtime/tetplay/player.hpp"
#include "runtime/tetplay/spring_trace.hpp"
#include "runtime/tetplay/stems.hpp"
#include "runtime/tetplay/wav_file.hpp"
#include "runtime/tetplay/window/film.hpp"

namespace tetrachord {
namespace {

volatile std::sig_atomic_t interrupted = 0;

/// Turns Ctrl-C and a request to terminate into `interrupted`, so that a run can remove its drafts. The
/// signal takes effect when this goes, or at once if it comes a second time.
class DeferredSignals {
public:
    DeferredSignals() {
        for (const int signal : {SIGINT, SIGTERM}) {
            if (std::signal(signal, &note) == SIG_IGN) std::signal(signal, SIG_IGN);
        }
    }
    DeferredSignals(const DeferredSignals&) = delete;
    DeferredSignals& operator=(const DeferredSignals&) = delete;
    ~DeferredSignals() {
        if (interrupted != 0) std::raise(interrupted);
    }

private:
    static void note(int signal) {
        interrupted = signal;
        std::signal(signal, SIG_DFL);
    }
};

/// One offline run, which goes to disk as it is rendered. The engine's latency is cut from the front, so that
/// a time in the scene is the same time in the files.
class Take {
public:
    explicit Take(const PlayOptions& options)
        : options_(options),
          frames_(std::max<Frame>(1, std::llround(seconds(options) * options.rate))),
          trace_(options.csv) {}

    /// Refuses what could not be written before the scene is loaded, which may take a cook.
    Status open() {
        if (!options_.wav.empty()) TETRACHORD_TRY(open_wav(wav_, options_.wav));
        if (!options_.stems.empty()) {
            Result<Stems> stems = Stems::create(options_.stems, frames_, options_.rate);
            TETRACHORD_TRY(stems);
            stems_ = *std::move(stems);
        }
        if (!options_.video.empty()) {
            const Result<std::string> header = WavLayout{options_.rate}.header(frames_);
            if (!header) return header.error().in(options_.video.string());
        }
        Result<std::unique_ptr<Session>> session = launch(options_, false);
        TETRACHORD_TRY(session);
        session_ = *std::move(session);
        return {};
    }

    Status run() {
        if (options_.pictured()) TETRACHORD_TRY(open_film());
        for (std::int64_t ticks = 1; session_->clock() < frames_; ++ticks) {
            if (interrupted != 0) return Error::of("the run was interrupted");
            TETRACHORD_TRY(tick());
            if (ticks % ticks_per_second == 0) TETRACHORD_TRY(check_claims());
        }
        TETRACHORD_TRY(render_until(frames_ + sound::latency_frames));
        return commit();
    }

private:
    Status open_wav(std::optional<WavFile>& file, const Path& path) const {
        Result<WavFile> opened = WavFile::create(path, {options_.rate});
        TETRACHORD_TRY(opened);
        file = *std::move(opened);
        TETRACHORD_TRY(file->reserve(frames_));
        return file->finish(frames_);
    }

    Status open_film() {
        Result<std::unique_ptr<Film>> film = Film::create(options_);
        TETRACHORD_TRY(film);
        film_ = *std::move(film);
        return options_.video.empty() ? Status() : open_wav(soundtrack_, film_->soundtrack());
    }

    Status commit() {
        if (stems_) TETRACHORD_TRY(stems_->finish());
        TETRACHORD_TRY(check_claims());
        if (wav_) TETRACHORD_TRY(wav_->file().commit());
        if (stems_) TETRACHORD_TRY(stems_->commit());
        if (!options_.stats.empty()) TETRACHORD_TRY(statistics_.write(options_.stats, *session_, 0));
        TETRACHORD_TRY(trace_.commit(*session_));
        if (soundtrack_) TETRACHORD_TRY(soundtrack_->file().commit());
        if (film_) TETRACHORD_TRY(film_->finish());
        if (!options_.quiet && (wav_ || soundtrack_)) tell_user(summary());
        return {};
    }

    static double seconds(const PlayOptions& options) {
        const bool heard = !options.wav.empty() || !options.stems.empty() || !options.video.empty();
        return options.seconds.value_or(heard ? default_offline_seconds : default_screenshot_seconds);
    }

    Status tick() {
        TETRACHORD_TRY(session_->tick());
        const Tally& tally = session_->scene().tally;
        FrameCost cost{tally.collision_ms, tally.oscillation_ms};
        const Stopwatch audio;
        TETRACHORD_TRY(render_until(session_->clock()));
        cost.audio = audio.milliseconds();
        if (film_ != nullptr) {
            const Stopwatch drawing;
            TETRACHORD_TRY(film_->add_frame(*session_, session_->clock() >= frames_));
            cost.render = drawing.milliseconds();
        }
        if (!options_.stats.empty()) statistics_.record(*session_, cost);
        return trace_.record(*session_);
    }

    Status render_until(Frame end) {
        while (rendered_ < end) {
            const Frame count = std::min<Frame>(end - rendered_, sound::max_tap_frames);
            const Frame position = std::exchange(rendered_, rendered_ + count) - sound::latency_frames;
            block_.assign(2 * count, 0);
            session_->engine().render(block_);
            const auto wanted = std::span(block_).first(2 * std::clamp(frames_ - position, Frame{0}, count));
            if (wav_) TETRACHORD_TRY(wav_->write(position, wanted));
            if (soundtrack_) TETRACHORD_TRY(soundtrack_->write(position, wanted));
            if (stems_) TETRACHORD_TRY(stems_->record(*session_, position, count));
        }
        return {};
    }

    [[nodiscard]] std::string summary() const {
        const std::string wrote =
            fmt::format("wrote {}: {:g} s", (options_.wav.empty() ? options_.video : options_.wav).string(),
                        static_cast<double>(frames_) / options_.rate);
        const float peak = session_->engine().statistics().peak_before_limiter;
        if (peak == 0) return wrote + " of silence";
        const double decibels = 20 * std::log10(peak);
        if (decibels <= -1) return fmt::format("{}, peak {:.1f} dBFS", wrote, decibels);
        return fmt::format("{}, limited by up to {:.1f} dB; --gain {:.0f} would avoid that", wrote,
                           decibels + 1, std::floor(options_.gain_db - decibels - 1));
    }

    const PlayOptions& options_;
    Frame frames_;
    Frame rendered_ = 0;
    std::vector<float> block_;
    std::unique_ptr<Session> session_;
    std::unique_ptr<Film> film_;
    std::optional<WavFile> wav_;
    std::optional<WavFile> soundtrack_;  // the video's
    std::optional<Stems> stems_;
    SpringTrace trace_;
    Statistics statistics_;
};

}  // namespace

Status play_offline(const PlayOptions& options) {
    std::optional<DeferredSignals> signals;  // outlives the take
    Take take(options);
    TETRACHORD_TRY(take.open());
    signals.emplace();
    return take.run();
}

Status play_without_window(const PlayOptions& options) {
    const Result<std::unique_ptr<Player>> opened = Player::open(options);
    TETRACHORD_TRY(opened);
    Player& player = **opened;
    if (!player.audible() && options.backend != "none") {
        tell_user("there is no sound device, so nothing will be heard. --wav FILE writes the sound instead.");
    }
    for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, [](int) { interrupted = 1; });
    while (!player.finished() && interrupted == 0) {
        player.advance();
        std::this_thread::sleep_for(player.slack());
    }
    return player.close();
}

}  // namespace tetrachord
