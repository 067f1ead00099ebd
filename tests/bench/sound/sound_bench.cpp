#include <fmt/core.h>

#include <algorithm>

#include "runtime/base/random.hpp"
#include "runtime/sound/dsp/block.hpp"
#include "runtime/sound/wav.hpp"
#include "tests/bench/bench.hpp"
#include "tests/bench/sound/resonators.hpp"
#include "tests/sound/studio.hpp"

namespace tetrachord::bench {
namespace {

using namespace sound;
using namespace test;

constexpr double block_seconds = static_cast<double>(block_frames) / default_sample_rate;

void time_blocks(std::vector<double>& seconds, int blocks, const std::function<void()>& block) {
    for (int i = 0; i < blocks; ++i) seconds.push_back(cpu_seconds(block));
}

struct Crowd {
    std::vector<double> block_seconds;
    std::vector<double> bands;
    double megabytes = 0;
};

/// Tumbling steel bodies of 100 modes, each struck about once a second, so that all of them ring.
Crowd play_crowd(int body_count, std::uint32_t budget) {
    const double heap_before = heap_megabytes();
    Studio studio({.limiter = false,
                   .max_voices = std::max<std::uint32_t>(body_count, Settings{}.max_voices),
                   .mode_budget = budget});
    Random random(2);
    const auto model =
        model_of(ringing_asset(spread_frequencies(100),
                               {.density = 7850, .young = 2e11, .poisson = 0.29, .loss = 3e-4, .alpha = 1}));
    std::vector<std::pair<VoiceId, Vec3>> bodies;
    const auto hit = [&](VoiceId body, Frame when) {
        VoiceImpact impact = impact_on(body, {random.uniform(-0.2F, 0.2F), 0.01F, 0}, when);
        impact.speed = random.uniform(0.2F, 3);
        impact.impulse = 0.005F * impact.speed;
        studio.post(impact);
    };
    for (int i = 0; i < body_count; ++i) {
        const Vec3 position{random.uniform(-6, 6), 0, random.uniform(-12, -1)};
        bodies.emplace_back(
            must(studio.add(
                BodyDef{.voice = {.pose = {position}, .controls = {.pitch = random.uniform(0.6F, 1.2F)}},
                        .model = model})),
            position);
        hit(bodies.back().first, static_cast<Frame>(random.next() % 24000));
    }
    Crowd crowd{.megabytes = heap_megabytes() - heap_before};
    std::vector<float> stereo(2 * block_frames * 750);
    for (Frame frame = 0, tick = 0; 2 * frame < std::ssize(stereo); frame += block_frames) {
        for (; tick <= frame; tick += 800) {
            for (const auto& [body, position] : bodies) {
                studio.set_pose(body, {position, angleAxis(static_cast<float>(tick) / 48000, Vec3(0, 1, 0))},
                                tick);
                if (random.next() % 60 == 0) hit(body, tick + static_cast<Frame>(random.next() % 800));
            }
        }
        const double taken = cpu_seconds([&] { studio.render({&stereo[2 * frame], 2 * block_frames}); });
        if (frame > 24000) crowd.block_seconds.push_back(taken);
    }
    crowd.bands = third_octave_powers(channel(stereo));
    return crowd;
}

void crowd_row(int body_count) {
    const Crowd thinned = play_crowd(body_count, Settings{}.mode_budget);
    const Crowd whole = play_crowd(body_count, 0);
    const auto describe = [](const Crowd& played) {
        double mean = 0;
        for (const double seconds : played.block_seconds)
            mean += seconds / static_cast<double>(played.block_seconds.size());
        return fmt::format("{:.1f}%, worst {:.2f} ms", 100 * mean / block_seconds,
                           1e3 * percentile(played.block_seconds, 1));
    };
    double worst_db = 0;
    for (int band = 8; band < 30; ++band)
        worst_db = std::max(worst_db, std::abs(10 * std::log10(thinned.bands[band] / whole.bands[band])));
    print_row(fmt::format("{} ringing bodies of 100 modes, share of a core", body_count), describe(thinned),
              "no budget " + describe(whole), fmt::format("bands within {:.2f} dB", worst_db));
}

void crowd() {
    crowd_row(1000);
    crowd_row(5000);
    report_scaling("A block of 100 such bodies, with no budget", [](int times) {
        const Crowd played = play_crowd(100 * times, 0);
        return Cost{1e3 * percentile(played.block_seconds, 0.5), played.megabytes};
    });
}

void mixer() {
    Studio studio(Settings{});
    const auto clip = [](int rate) {
        return std::make_shared<const Clip>(Clip{rate, 1, std::vector(rate, 0.01F)});
    };
    const auto native = clip(48000);
    const auto resampled = clip(44100);
    std::vector<VoiceId> sources;
    for (int i = 0; i < 64; ++i) {
        sources.push_back(must(studio.add(
            OscillatorDef{.frequency_hz = 100.0F + 10.0F * static_cast<float>(i), .level = 0.01F})));
        sources.push_back(must(studio.add(PlayerDef{.clip = i % 2 == 0 ? native : resampled, .loop = true})));
    }
    std::vector<float> stereo(2 * 800);
    float angle = 0;
    std::vector<double> seconds;
    time_blocks(seconds, 300, [&] {
        for (const VoiceId source : sources) {
            angle += 0.05F;
            studio.set_pose(source, {{2 * std::cos(angle), 0, 2 * std::sin(angle)}});
        }
        studio.render(stereo);
    });
    print_row("Mixing 64 tones and 64 clips, half resampled, a frame",
              fmt::format("{:.2f} ms, worst {:.2f} ms", 1e3 * percentile(seconds, 0.5),
                          1e3 * percentile(seconds, 1)));
}

/// Seconds for each frame of this many tones that circle the listener, rising and falling.
double frame_of_tones(int count, bool room, bool propagation) {
    Studio studio(Settings{});
    studio.set_propagation(propagation);
    if (room) must(studio.add(RoomDef{{.pose = {{0, -1.5F, 0}}}, {30, 8, 20}, 2, 0.6F}));
    std::vector<VoiceId> tones(count);
    for (VoiceId& tone : tones) tone = must(studio.add(OscillatorDef{.level = 0.001F}));
    std::vector<float> stereo(2 * 800);
    std::vector<double> seconds;
    for (Frame tick = 0; tick < 320; ++tick) {
        for (const VoiceId tone : tones) {
            const float angle = 0.01F * static_cast<float>(tick + 37 * tone.slot);
            studio.set_pose(tone, {{5 * std::cos(angle), std::sin(3 * angle), 5 * std::sin(angle)}},
                            800 * tick);
        }
        if (tick % 8 == 0) seconds.push_back(0);  // eight frames hold a whole number of blocks
        seconds.back() += cpu_seconds([&] { studio.render(stereo); }) / 8;
    }
    return percentile(seconds, 0.5);
}

void space() {
    for (const int count : {1, 150}) {
        const double open = frame_of_tones(count, false, false);
        for (const bool room : {true, false}) {
            const double added = frame_of_tones(count, room, !room) - open;
            print_row(
                fmt::format("What {} adds to a frame of {} moving", room ? "a room" : "propagation", count),
                fmt::format("{:.3f} ms", 1e3 * added), fmt::format("without {:.3f} ms", 1e3 * open));
        }
    }
}

}  // namespace
}  // namespace tetrachord::bench

int main() {
    tetrachord::bench::resonator_rows();
    tetrachord::bench::crowd();
    tetrachord::bench::mixer();
    tetrachord::bench::space();
}
