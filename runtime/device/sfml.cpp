// Output through sf::SoundStream, which takes 16-bit samples, queues three chunks and polls every 10 ms.
// SFML knows nothing of a device that goes away, so a thread of ours watches it through OpenAL.
#include <AL/alc.h>
#include <AL/alext.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

#include <SFML/Audio/SoundBuffer.hpp>
#include <SFML/Audio/SoundStream.hpp>
#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cstdlib>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

#include "runtime/device/backends.hpp"
#include "runtime/device/pacer.hpp"
#include "runtime/device/samples.hpp"

namespace tetrachord::device {
namespace {

constexpr int queued_chunks = 3;
constexpr int shortest_chunk_ms = 11;  // a chunk must outlast SFML's poll
constexpr std::chrono::milliseconds watch_period{10};
constexpr int frozen_watches = 300;  // a sound server may take 2 s to wake a wireless headset

// OpenAL Soft would log every attempt on a missing device. This is set before there is a thread to race with.
[[maybe_unused]] const int openal_quietened = setenv("ALSOFT_LOGLEVEL", "0", 0);

void ignore_alsa_error(const char* /*file*/, int /*line*/, const char* /*function*/, int /*error*/,
                       const char* /*format*/, ...) {}

/// ALSA, which OpenAL loads if it is there, has a log of its own.
void quieten_alsa() {
    void* alsa = dlopen("libasound.so.2", RTLD_LAZY | RTLD_NOLOAD);
    void* set_handler = alsa != nullptr ? dlsym(alsa, "snd_lib_error_set_handler") : nullptr;
    if (set_handler == nullptr) return;
    reinterpret_cast<int (*)(decltype(&ignore_alsa_error))>(set_handler)(ignore_alsa_error);
}

/// Whether SFML could open the default device. It would complain if it tried and failed.
bool device_present() {
    ALCdevice* device = alcOpenDevice(nullptr);
    if (device == nullptr) return false;
    ALCcontext* context = alcCreateContext(device, nullptr);
    if (context != nullptr) alcDestroyContext(context);
    alcCloseDevice(device);
    return context != nullptr;
}

/// Whether SFML has a device, and it is still plugged in (ALC_EXT_disconnect).
bool device_connected() {
    ALCcontext* context = alcGetCurrentContext();
    if (context == nullptr) return false;
    ALCint connected = ALC_TRUE;
    alcGetIntegerv(alcGetContextsDevice(context), ALC_CONNECTED, 1, &connected);
    return connected != ALC_FALSE;
}

/// Plays until its device is lost. SFML holds the device open for as long as any of its audio objects lives.
class SfmlStream final : private sf::SoundStream {
public:
    SfmlStream(const Settings& settings, const Pull& pull, std::atomic<std::uint64_t>& underruns,
               bool resuming)
        : pull_(pull),
          underruns_(underruns),
          chunk_time_(std::max(shortest_chunk_ms, (settings.latency_ms + queued_chunks - 1) / queued_chunks)),
          samples_(2 * (settings.sample_rate * chunk_time_.count() / 1000)),
          words_(samples_.size()),
          faded_in_(resuming ? 0 : fade_frames) {
        initialize(2, settings.sample_rate);
        play();
    }
    ~SfmlStream() override { stop(); }

    /// Whether the device has played a chunk through.
    [[nodiscard]] bool flowing() const { return chunks_ > queued_chunks; }

    /// Call it each watch period. Calls are counted, not seconds, so a suspended program has lost nothing.
    bool lost() {
        const std::uint64_t chunks = chunks_;
        idle_watches_ = std::exchange(chunks_watched_, chunks) == chunks ? idle_watches_ + 1 : 0;
        return idle_watches_ > frozen_watches || !device_connected();
    }

private:
    using Clock = std::chrono::steady_clock;

    bool onGetData(Chunk& chunk) override {
        // A lost device takes each chunk at once, and SFML would ask for the next without a pause.
        if (!device_connected()) return false;
        pull_(samples_);
        fade_in(samples_, faded_in_);
        std::ranges::transform(samples_, words_.begin(), to_16_bits);
        chunk = {words_.data(), words_.size()};

        // SFML restarts a starved stream without a word, so it is the clock that tells.
        const Clock::time_point now = Clock::now();
        if (chunks_++ > 0 && now - last_chunk_ > queued_chunks * chunk_time_) ++underruns_;
        last_chunk_ = now;
        return true;
    }
    void onSeek(sf::Time /*offset*/) override {}

    const Pull& pull_;
    std::atomic<std::uint64_t>& underruns_;
    std::chrono::milliseconds chunk_time_;
    std::vector<float> samples_;
    std::vector<sf::Int16> words_;
    Frame faded_in_;
    Clock::time_point last_chunk_;
    std::atomic<std::uint64_t> chunks_ = 0;

    std::uint64_t chunks_watched_ = 0;  // these two are the watching thread's
    int idle_watches_ = 0;
};

/// Keeps a stream playing. While there is no device, it pulls in silence and tries again.
class SfmlDevice final : public Device {
public:
    SfmlDevice(const Settings& settings, Pull pull) : settings_(settings), pull_(std::move(pull)) {
        open_stream(false);
        quieten_alsa();
        audible_ = stream_.has_value();
        thread_ = std::jthread([this](const std::stop_token& stop) { watch(stop); });
    }

    [[nodiscard]] bool audible() const override { return audible_; }
    [[nodiscard]] std::uint64_t underruns() const override { return underruns_; }

private:
    void open_stream(bool resuming) {
        // SFML opens its device for its first audio object. If that fails, a stream would still play.
        const sf::SoundBuffer opener;
        if (device_connected()) stream_.emplace(settings_, pull_, underruns_, resuming);
    }

    void watch(const std::stop_token& stop) {
        Pacer pacer(settings_.sample_rate);
        std::array<float, 1024> scratch{};
        double next_opening = steady_seconds() + retry_seconds;
        while (!stop.stop_requested()) {
            if (stream_ && stream_->lost()) {
                audible_ = false;
                stream_.reset();
            }
            if (!stream_ && steady_seconds() >= next_opening) {
                if (device_present()) open_stream(true);
                next_opening = steady_seconds() + retry_seconds;
            }
            if (stream_) {
                if (stream_->flowing()) audible_ = true;
                pacer.skip_to(steady_seconds());
            } else {
                pacer.drain_until(steady_seconds(), pull_, scratch);
            }
            std::this_thread::sleep_for(watch_period);
        }
    }

    Settings settings_;
    Pull pull_;  // called by the stream's thread while there is a stream, and otherwise by ours
    std::atomic<bool> audible_ = false;
    std::atomic<std::uint64_t> underruns_ = 0;
    std::optional<SfmlStream> stream_;
    std::jthread thread_;  // last, so that it is joined before the stream is stopped
};

/// Drops what is written to standard error while it lives. At the first opening, SFML and every sound system
/// that OpenAL tries each complain of a missing device.
class QuietErrors {
public:
    QuietErrors() : saved_(fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0)) {
        const int nowhere = ::open("/dev/null", O_WRONLY | O_CLOEXEC);
        if (saved_ >= 0) dup2(nowhere, STDERR_FILENO);
        close(nowhere);
    }
    QuietErrors(const QuietErrors&) = delete;
    QuietErrors& operator=(const QuietErrors&) = delete;
    ~QuietErrors() {
        dup2(saved_, STDERR_FILENO);
        close(saved_);
    }

private:
    int saved_;
};

}  // namespace

std::unique_ptr<Device> open_sfml(const Settings& settings, Pull pull) {
    const QuietErrors quiet;
    return std::make_unique<SfmlDevice>(settings, std::move(pull));
}

}  // namespace tetrachord::device
