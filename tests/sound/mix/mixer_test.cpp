#include "runtime/base/random.hpp"
#include "runtime/sound/wav.hpp"
#include "tests/sound/studio.hpp"
#include "tests/support/catch.hpp"

namespace tetrachord::test {
namespace {

using namespace sound;

OscillatorDef tone_at(Vec3 position, float hz = 440) {
    return {.voice = {.pose = {position}}, .frequency_hz = hz};
}

std::shared_ptr<const Clip> sine_clip(int rate, double hz, double seconds, int channels = 1) {
    Clip clip{.sample_rate = rate, .channels = channels};
    for (int frame = 0; frame < rate * seconds; ++frame) {
        clip.samples.push_back(0.5F * static_cast<float>(std::sin(2 * pi * hz * frame / rate)));
        if (channels == 2) clip.samples.push_back(0);
    }
    return std::make_shared<const Clip>(clip);
}

TEST_CASE("twice the distance is 6 dB down, and power is the same at every bearing") {
    const auto level = [](Vec3 position) {
        Studio studio;
        must(studio.add(tone_at(position)));
        studio.record(0.1);
        return to_db(rms(studio.record(0.1)));
    };
    CHECK(level(ahead) == Approx(to_db(0.25 / std::sqrt(2))).margin(0.01));
    CHECK(level(ahead) - level(2.0F * ahead) == Approx(6.02).margin(0.01));
    CHECK(level({1, 0, 0}) == Approx(level(ahead)).margin(0.01));
    CHECK(level({-0.6F, 0, 0.8F}) == Approx(level(ahead)).margin(0.01));
}

TEST_CASE("a source that moves from left to right pans so, with no zipper noise") {
    Studio studio;
    const VoiceId tone = must(studio.add(tone_at({-2, 0, -1}, 1000)));
    for (int tick = 0; tick <= 120; ++tick) studio.set_pose(tone, {{-2 + tick / 30.0F, 0, -1}}, tick * 800);
    const std::vector<float> stereo = studio.record(2);
    const std::vector<float> left = channel(stereo, 0);
    const std::vector<float> right = channel(stereo, 1);
    CHECK(rms(between(left, 0.1, 0.3)) > 3 * rms(between(right, 0.1, 0.3)));
    CHECK(rms(between(right, 1.7, 1.9)) > 3 * rms(between(left, 1.7, 1.9)));
    const Signal passing = between(right, 0.6, 1.2);
    for (const double offset : {60.0, 120.0, 187.5, 375.0}) {
        CHECK(to_db(amplitude_at(passing, 1000 + offset) / amplitude_at(passing, 1000)) < -55);
    }
}

TEST_CASE("a change of gain, a jump and a removal make no click") {
    Studio studio;
    const VoiceId tone = must(studio.add(tone_at(ahead)));
    studio.set_controls(tone, {.gain = 0.1F}, 5000);
    studio.set_gain_db(20, 10000);
    studio.set_pose(tone, {{3, 0, 0}}, 15000);
    studio.set_listener({{2, 0, 0}}, 17000);
    studio.remove(tone, 20000);
    const std::vector<float> heard = channel(studio.record(1), 1);
    CHECK(roughest_step(heard, 440) < 0.005 * peak(heard));
    CHECK(peak(between(heard, 0.7, 1)) == 0);
    CHECK(studio.statistics().voices_running == 0);
}

TEST_CASE("an oscillator has its wave's harmonics, and no aliases, at every rate") {
    const int rate = GENERATE(44100, 48000, 96000);
    Studio studio({.sample_rate = rate});
    must(studio.add(OscillatorDef{.voice = {.pose = {ahead}}, .frequency_hz = 3100, .wave = Wave::square}));
    studio.record(0.1);
    const std::vector<float> heard = studio.record_left(0.2);
    const auto at = [&](double hz) { return amplitude_at(heard, hz * 48000 / rate); };
    CHECK(at(3100) == Approx(0.25 * 4 / pi).epsilon(0.002));
    CHECK(at(9300) == Approx(at(3100) / 3).epsilon(0.002));
    CHECK(at(6200) < 1e-5);
    CHECK(at(std::abs(rate - 17 * 3100)) < 1e-5);
}

TEST_CASE("a clip of any rate loops at its own pitch and level, without a seam") {
    const int rate = GENERATE(8000, 44100, 48000, 192000);
    Studio studio;
    must(
        studio.add(PlayerDef{.voice = {.pose = {ahead}}, .clip = sine_clip(rate, 1000, 0.05), .loop = true}));
    studio.record(0.02);
    const std::vector<float> heard = studio.record_left(0.3);
    CHECK(amplitude_at(heard, 1000) == Approx(0.5).epsilon(0.002));
    CHECK(roughest_step(heard, 1000) < 5e-4);
}

TEST_CASE("a clip's ultrasound does not fold down") {
    Studio studio;
    must(studio.add(PlayerDef{.clip = sine_clip(96000, 35000, 0.2), .placed = false}));
    CHECK(to_db(peak(between(studio.record_left(0.2), 0.05, 0.15))) < -70);
}

TEST_CASE("an unplaced clip keeps its channels, starts on time and ends") {
    const auto clip = sine_clip(48000, 1000, 0.05, 2);
    Studio studio;
    must(studio.add(PlayerDef{.voice = {.pose = {{5, 0, 0}}}, .clip = clip, .placed = false, .start = 1001}));
    const std::vector<float> heard = studio.record(0.2);
    CHECK(
        std::equal(clip->samples.begin(), clip->samples.end(), heard.begin() + 2 * (1001 + latency_frames)));
    CHECK(studio.statistics().voices_running == 0);
}

TEST_CASE("the limiter holds -1 dBFS by turning down, not by clipping, and lets go") {
    Studio studio;
    must(studio.add(tone_at(ahead)));
    studio.set_gain_db(30, 4800);
    studio.set_gain_db(0, 24000);
    const std::vector<float> heard = studio.record_left(2);
    CHECK(to_db(peak(heard)) == Approx(-1).margin(0.01));
    const Signal held = between(heard, 0.3, 0.5);
    CHECK(to_db(amplitude_at(held, 3 * 440) / amplitude_at(held, 440)) < -50);
    CHECK(peak(between(heard, 1.9, 2)) == Approx(0.25).epsilon(0.001));
    CHECK(studio.statistics().peak_before_limiter == Approx(0.25 * std::pow(10, 1.5)).epsilon(0.01));
}

TEST_CASE("a bad number resets its own voice and no other") {
    Studio studio;
    must(studio.add(tone_at(ahead)));
    Clip poisoned = *sine_clip(48000, 440, 0.1);
    std::ranges::fill(poisoned.samples, 0.0F);
    poisoned.samples[3000] = NAN;
    must(studio.add(PlayerDef{.clip = std::make_shared<const Clip>(poisoned)}));
    VoiceImpact nonsense = impact_on({});
    nonsense.impulse = INFINITY;
    CHECK_FALSE(studio.post(nonsense));
    CHECK_FALSE(studio.set_listener({Vec3(NAN)}));

    const std::vector<float> heard = studio.record_left(0.2);
    CHECK(peak(heard) == Approx(0.25).epsilon(0.01));
    CHECK(roughest_step(between(heard, 0.05, 0.2), 440) < 1e-4);
    CHECK(studio.statistics().voices_reset == 1);
    CHECK(studio.statistics().events_dropped == 2);
}

TEST_CASE("the bytes do not depend on the block size, and the stems add up to the mix") {
    const auto model = model_of(ringing_asset(spread_frequencies(30)));
    const auto play = [&](std::size_t block) {
        Studio studio({.seed = 7, .mode_budget = 40});
        Random random(3);
        const VoiceDef tapped{.pose = {{1, 0, -1}}, .tap = Tap::stereo};
        const std::array bodies{must(studio.add(BodyDef{.voice = tapped, .model = model})),
                                must(studio.add(BodyDef{.voice = tapped, .model = model}))};
        std::vector<float> mix(2 * 800 * 30);
        std::vector<float> stems(mix.size());
        for (std::size_t frame = 0; frame < mix.size() / 2;) {
            if (frame % 800 == 0) {
                studio.post(impact_on(bodies[frame / 800 % 2], bar_end, frame + random.next() % 800));
                studio.post(VoiceContact{static_cast<Frame>(frame), impact_on(bodies[0]).a,
                                         impact_on(bodies[1]).a, 1, 0.3F});
            }
            const std::size_t frames = std::min(block, 800 - frame % 800);
            studio.render({&mix[2 * frame], 2 * frames});
            std::vector<float> stem(2 * frames);
            for (const VoiceId body : bodies) {
                studio.read_tap(body, stem);
                for (std::size_t i = 0; i < stem.size(); ++i) stems[2 * frame + i] += stem[i];
            }
            frame += frames;
        }
        for (std::size_t i = 0; i < mix.size(); ++i) stems[i] -= mix[i];
        CHECK(peak(stems) < 1e-6 * peak(mix));
        return mix;
    };
    const std::vector<float> whole_ticks = play(800);
    for (const std::size_t block : {1, 37, 256}) CHECK(std::ranges::equal(play(block), whole_ticks));
}

TEST_CASE("a full engine refuses, and a voice's place is reused only after its fade") {
    Studio studio({.max_voices = 1, .max_events = 16});
    const VoiceId first = must(studio.add(tone_at(ahead)));
    CHECK_FALSE(studio.add(tone_at(ahead)));
    studio.record(0.05);
    studio.remove(first);
    CHECK_FALSE(studio.add(tone_at(ahead)));
    studio.record(0.3);
    const VoiceId second = must(studio.add(tone_at(ahead)));
    studio.remove(first);
    studio.set_controls(first, {.gain = 0});
    CHECK(studio.contains(second));
    CHECK(peak(studio.record(0.2)) > 0.2);

    for (int i = 0; i < 20; ++i) studio.set_gain_db(0);
    CHECK(studio.statistics().events_dropped == 4);
}

TEST_CASE("a soft body's scrape repeats with the seed, and differs with another") {
    const auto scrape = [](std::uint64_t seed) {
        Studio studio({.seed = seed, .max_voices = 4, .max_events = 16});
        const VoiceId body =
            must(studio.add(sound::SoftDef{.voice = {.pose = {ahead}}, .model = soft_tetrahedron()}));
        studio.post(body, node_force(0, 1e-3F));
        return studio.record(0.1);
    };
    CHECK((scrape(1) == scrape(1)));
    CHECK((scrape(1) != scrape(2)));
}

}  // namespace
}  // namespace tetrachord::test
