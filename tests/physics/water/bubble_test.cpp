#include <numeric>

#include "runtime/physics/water/bubble_sizes.hpp"
#include "runtime/sound/sources/bubble_voice.hpp"
#include "tests/sound/studio.hpp"
#include "tests/support/catch.hpp"

namespace tetrachord::test {
namespace {

/// What the left ear hears from the bubble's own frame on.
std::vector<float> heard(const Bubble& bubble, double seconds) {
    Studio studio;
    REQUIRE(studio.post({}, bubble));
    std::vector<float> left = studio.record_left(seconds + 0.02);
    left.erase(left.begin(), left.begin() + bubble.start + sound::latency_frames);
    return left;
}

/// From the upward zero crossings.
double mean_pitch(Signal signal) {
    std::vector<double> crossings;
    for (std::size_t i = 1; i < signal.size(); ++i) {
        if (signal[i - 1] < 0 && signal[i] >= 0)
            crossings.push_back(static_cast<double>(i) - signal[i] / (signal[i] - signal[i - 1]));
    }
    REQUIRE(crossings.size() > 1);
    return default_sample_rate * static_cast<double>(crossings.size() - 1) /
           (crossings.back() - crossings.front());
}

std::vector<Bubble> shower(int count, Frame frames) {
    Random random(5);
    std::vector<Bubble> bubbles(count);
    for (Bubble& bubble : bubbles) {
        bubble = {static_cast<Frame>(1 + random.next() % frames), ahead + Vec3(random.uniform(-1, 1), 0, 0),
                  random.uniform(0.001F, 0.008F), 0.01F, 0.2F * std::pow(0.01F, random.uniform())};
    }
    return bubbles;
}

TEST_CASE("a bubble starts on its own frame at Minnaert's pitch, and decays as the closed form says") {
    const double radius = GENERATE(0.001, 0.003, 0.005);
    const double hz = 3.287 / radius;
    const double rate = 0.13 / radius + 0.0072 * std::pow(radius, -1.5);
    const std::vector<float> sound = heard(
        {.start = GENERATE(1, 243, 244, 300), .position = ahead, .radius = static_cast<float>(radius)}, 0.1);
    CHECK(sound[0] == 0);
    CHECK(sound[1] > 0);
    CHECK(mean_pitch(between(sound, 0, 6 / hz)) == Approx(hz).epsilon(0.01));
    const double span = 8 / hz;
    CHECK(std::log(rms(between(sound, 1 / hz, 1 / hz + span)) /
                   rms(between(sound, 1 / hz + span, 1 / hz + 2 * span))) /
              span ==
          Approx(rate).epsilon(0.03));
    const double pascals = 2 * air_density * square(radius) * 2 * pi * hz * 0.2;
    CHECK(peak(sound) * sound::full_scale_pa == Approx(pascals * std::exp(-1.25 * rate / hz)).epsilon(0.03));
    CHECK(std::abs(std::accumulate(sound.begin(), sound.end(), 0.0)) <
          0.2 * peak(sound) * default_sample_rate / (2 * pi * hz));
}

TEST_CASE("a bubble near the surface rises in pitch by up to a half, with no click") {
    const std::vector<float> sound =
        heard({.start = 1, .position = ahead, .radius = 0.006F, .depth = 0.025F}, 0.15);
    double last = 0;
    for (const double from : {0.0, 0.03, 0.06, 0.09}) {
        const double hz = mean_pitch(between(sound, from, from + 0.01));
        CHECK(hz > last);
        last = hz;
    }
    CHECK(last / (3.287 / 0.006) == Approx(1.42).epsilon(0.02));
    // A sine's second difference is omega^2 of its amplitude. A step in level or phase would stand far above.
    const double omega = 2 * pi * last / default_sample_rate;
    for (std::size_t i = 100; i < 6000; ++i) {
        const double level = peak(Signal(sound).subspan(i - 50, 100));
        REQUIRE(std::abs(sound[i] - 2 * sound[i - 1] + sound[i - 2]) < 1.6 * square(omega) * level);
    }
}

TEST_CASE("each bubble sounds from its own position") {
    Studio studio;
    studio.post({}, Bubble{.position = {-1, 0, 0}, .radius = 0.003F, .depth = 10});
    studio.post({}, Bubble{.position = {2, 0, 0}, .radius = 0.005F, .depth = 10});
    const std::vector<float> stereo = studio.record(0.05);
    const auto balance_db = [&](double hz) {
        return to_db(amplitude_at(channel(stereo, 0), hz) / amplitude_at(channel(stereo, 1), hz));
    };
    CHECK(balance_db(3.287 / 0.003) > 15);
    CHECK(balance_db(3.287 / 0.005) < -15);
    CHECK(peak(heard({.start = 1, .position = ahead}, 0.02)) ==
          Approx(2 * peak(heard({.start = 1, .position = 2.0F * ahead}, 0.02))));
}

TEST_CASE("a water's own voice takes controls, and can be read alone") {
    Studio studio;
    const VoiceId voice =
        must(studio.add(sound::WaterDef{{.controls = {.pitch = 2}, .tap = sound::Tap::mono}}));
    studio.post(voice, Bubble{.position = {0, 0, -50}});
    CHECK(peak(studio.record(0.02)) == 0);
    std::vector<float> alone(480);
    studio.read_tap(voice, alone);
    CHECK(mean_pitch(alone) == Approx(2 * 3.287 / 0.003).epsilon(0.01));
}

TEST_CASE("bubbles keep to the budget with little loss, at any block size, and then fall silent") {
    const auto play = [](std::uint32_t budget, std::size_t frames_at_once) {
        Studio studio({.max_voices = 4, .max_events = 4096, .mode_budget = budget});
        for (const Bubble& bubble : shower(1200, 24000)) studio.post({}, bubble);
        std::vector<float> stereo(48000);
        for (std::size_t at = 0; at < stereo.size(); at += 2 * frames_at_once)
            studio.render(std::span(stereo).subspan(at, 2 * frames_at_once));
        const sound::Statistics busy = studio.statistics();
        studio.record(0.6);
        CHECK(studio.statistics().voices_running == 0);
        CHECK(busy.events_dropped == 0);
        return std::pair(stereo, busy.modes_rendered);
    };
    const auto [whole, all_modes] = play(0, 24000);
    const auto [thinned, few_modes] = play(150, 24000);
    CHECK(all_modes > 500);
    CHECK(few_modes < 300);  // with those that are fading out
    CHECK(to_db(rms(thinned) / rms(whole)) == Approx(0).margin(0.3));
    CHECK((play(150, 75).first == thinned));
}

TEST_CASE("bubbles that are out of range, or too many, are dropped and counted") {
    Studio studio;
    CHECK(!studio.post({}, Bubble{.radius = 0}));
    CHECK(!studio.post({}, Bubble{.depth = std::numeric_limits<float>::quiet_NaN()}));
    CHECK(studio.post({}, Bubble{.radius = min_bubble_radius}));
    CHECK(peak(studio.record(0.05)) == 0);  // it is ultrasonic
    for (const Bubble& bubble : shower(sound::BubbleVoice::capacity + 10, 100)) studio.post({}, bubble);
    CHECK(peak(studio.record(0.05)) > 0);
    CHECK(studio.statistics().events_dropped == 12);
}

TEST_CASE("trapped air is shared out by Deane and Stokes's two power laws") {
    const physics::water::BubbleSizes sizes(0.008F);
    Random random(1);
    constexpr int draws = 400'000;
    std::array<double, 4> counts{};  // in the octaves from 0.5 mm
    double volume = 0;
    for (int i = 0; i < draws; ++i) {
        const double radius = sizes.draw(random);
        volume += 4 * pi / 3 * std::pow(radius, 3) / draws;
        if (radius >= 5e-4) counts.at(std::min(3, static_cast<int>(std::log2(radius / 5e-4)))) += 1;
    }
    CHECK(volume == Approx(sizes.mean_volume()).epsilon(0.03));
    CHECK(counts[2] / counts[1] == Approx(std::pow(2, -7.0 / 3)).epsilon(0.03));
    CHECK(counts[3] / counts[2] == Approx(std::pow(2, -7.0 / 3)).epsilon(0.06));
    CHECK(counts[1] / counts[0] ==
          Approx(3.0 / 7 * (1 - std::pow(2, -7.0 / 3)) / (2 * (std::sqrt(2) - 1))).epsilon(0.03));
}

}  // namespace
}  // namespace tetrachord::test
