#include <complex>

#include "runtime/base/random.hpp"
#include "runtime/sound/modal/strike.hpp"
#include "runtime/sound/profile.hpp"
#include "runtime/sound/wav.hpp"
#include "tests/sound/studio.hpp"
#include "tests/support/catch.hpp"

namespace tetrachord::test {
namespace {

using namespace sound;

const Material rubber{.density = 950, .young = 1.5e6, .poisson = 0.49, .restitution = 0.8};

std::vector<float> tapped(const Asset& asset, const Controls& controls = {}, Vec3 point = bar_end) {
    Studio studio;
    studio.post(impact_on(studio.add_body(asset, controls), point));
    return studio.record_left(0.5);
}

/// One second of a contact that is reported in every tick.
std::vector<float> rubbed(float slip, float roll, float load = 5,
                          const std::shared_ptr<const Profile>& recording = {}) {
    Material dull = plain_steel();
    dull.loss = 0.01;
    Studio studio;
    const VoiceId bar =
        must(studio.add(BodyDef{.voice = {.pose = {ahead}},
                                .model = model_of(ringing_asset(spread_frequencies(60), dull)),
                                .roughness = recording}));
    for (int tick = 0; tick < 60; ++tick) {
        studio.post(VoiceContact{tick * 800, impact_on(bar).a, {.curvature = 100}, load, slip, roll, roll});
    }
    std::vector<float> heard = studio.record_left(1);
    studio.record(3);
    CHECK(studio.statistics().voices_running == 0);
    return heard;
}

TEST_CASE("a pair of equal modes beats at the rate that its imperfection gives") {
    Asset bar = ringing_asset({1000, 1000});
    bar.imperfection = {0.002, {0.999F, 1.001F}};
    Studio studio;
    studio.post(impact_on(studio.add_body(must(decode_asset(must(encode_asset(bar)))))));
    const std::vector<float> heard = studio.record_left(0.6);
    const auto level_at = [&](double time) { return rms(between(heard, time + 0.002, time + 0.012)); };
    CHECK(level_at(0.25) < 0.1 * level_at(0.5));
}

TEST_CASE("a strike gives each mode the pressure, pitch and decay that its data say") {
    const Asset bar = ringing_asset({500, 2000});
    const std::vector<float> heard = tapped(bar);
    const Signal ringing = between(heard, 0.01, 0.11);
    const double pressure = 1e-3 * std::sqrt(2 / bar.mass()) * ringing_asset_pattern;
    for (const double hz : {500.0, 2000.0}) {
        const double decay = bar.material.decay_rate(hz);
        CHECK(amplitude_at(ringing, hz) ==
              Approx(pressure / full_scale_pa * std::exp(-decay * 0.053)).epsilon(0.02));
        CHECK(pitch_near(ringing, hz) == Approx(hz).epsilon(1e-4));
        CHECK(decay_rate_at(between(heard, 0.01, 0.5), hz) == Approx(decay).epsilon(0.01));
    }
}

TEST_CASE("place and direction weight the modes") {
    const Asset bar = ringing_asset({500, 2000});
    const std::vector<float> middle = tapped(bar, {}, {0, 0.01F, 0});
    CHECK(to_db(amplitude_at(middle, 2000) / amplitude_at(middle, 500)) < -60);

    Studio studio;
    VoiceImpact sideways = impact_on(studio.add_body(bar));
    sideways.a.push_local = {1, 0, 0};
    studio.post(sideways);
    CHECK(peak(studio.record(0.1)) == 0);
}

TEST_CASE("an impact starts on its own frame, wherever that falls in a block") {
    const Frame when = GENERATE(1000, 1023, 1024, 1270);
    Studio studio;
    studio.post(impact_on(studio.add_body(ringing_asset({300})), bar_end, when));
    const std::vector<float> heard = studio.record_left(0.05);
    const auto onset =
        std::ranges::find_if(heard, [level = peak(heard) / 2](float x) { return std::abs(x) > level; });
    CHECK(std::abs(onset - heard.begin() - when - latency_frames) <= 1);
}

TEST_CASE("hard and fast is bright") {
    const auto centroid = [](const Material& material, float diameter, float speed) {
        const auto model = model_of(ringing_asset(spread_frequencies(60)));
        Studio studio;
        const VoiceId bar = must(studio.add(BodyDef{.voice = {.pose = {ahead}}, .model = model}));
        const VoiceId ball = must(studio.add(BodyDef{.material = material}));
        studio.post(strike(*model, bar, {-0.19F, 0.02F, 0}, {ball, material, diameter, speed}));
        return centroid_hz(studio.record_left(0.2));
    };
    const double steel = centroid(plain_steel(), 0.02F, 1);
    CHECK(steel > 4 * centroid(rubber, 0.02F, 1));
    CHECK(steel > 1.2 * centroid(plain_steel(), 0.02F, 0.05F));
    CHECK(steel > 1.5 * centroid(plain_steel(), 0.06F, 1));
}

TEST_CASE("the modes never take more energy than the collision has") {
    const Asset bar = ringing_asset(spread_frequencies(40, 0.2));
    Studio studio({.limiter = false});
    VoiceImpact drop = impact_on(studio.add_body(bar));
    drop.restitution = 1;  // which leaves nothing for them, and is far from what the bar would do
    drop.impulse = 2 * static_cast<float>(bar.mass()) * drop.speed;
    studio.post(drop);
    const double modal_energy =
        square(rms(between(studio.record_left(0.1), 0.01, 0.04)) * full_scale_pa / ringing_asset_pattern);
    const double kinetic_energy = bar.mass() * square(drop.speed) / 2;
    CHECK(modal_energy < 1.1 * kinetic_energy);
    CHECK(modal_energy > 0.5 * kinetic_energy);
}

TEST_CASE("the modes, merged or not, never take more energy than a modelled collision lost") {
    const Index members = GENERATE(1, 8);
    Asset bar = ringing_asset(spread_frequencies(40, 0.2));
    std::erase_if(bar.acoustics.member_starts, [&](Index start) { return start % members != 0; });
    Random random(members);
    for (int trial = 0; trial < 20; ++trial) {
        Studio studio({.limiter = false, .max_voices = 1, .max_events = 16});
        VoiceImpact drop = impact_on(studio.add_body(bar), {random.uniform(-0.2F, 0.2F), 0.01F, 0});
        const double mass = bar.mass() * std::pow(0.001, random.uniform(0, 1));
        drop.restitution = random.uniform(0.7F, 0.999F);
        drop.impulse = static_cast<float>((1 + drop.restitution) * mass * drop.speed);
        drop.modelled = true;
        studio.post(drop);
        const double modal_energy =
            square(rms(between(studio.record_left(0.1), 0.01, 0.1)) * full_scale_pa / ringing_asset_pattern);
        CHECK(modal_energy > 0);
        CHECK(modal_energy < (1 - square(drop.restitution)) * mass * square(drop.speed) / 2);
    }
}

TEST_CASE("a body with no modes clicks as a dipole, by the closed form") {
    constexpr double radius = 0.005;
    Asset marble = ringing_asset({});
    marble.acoustics.click_volume = Mat3(2 * pi * std::pow(radius, 3));
    marble.acoustics.click_radius = radius;
    const auto heard = [&](Vec3 push) {
        Studio studio;
        VoiceImpact impact = impact_on(studio.add_body(marble));
        impact.a.push_local = push;
        impact.impulse = 10;  // from 10 kg, whose pulse is long beside a frame and the body's size
        impact.speed = 1;
        impact.b.curvature = 0;
        studio.post(impact);
        return studio.record_left(0.02);
    };
    // Its time is Hertz's, and the steepest slope of the force sin^1.5 is 0.9306 of the peak for each radian.
    const double seconds = 2.868 * std::pow(square(10 * marble.material.contact_compliance()) * 5, 0.2);
    const double jerk = 10 * 0.9306 * (pi / seconds) / (0.556418 * seconds) / marble.mass();
    const double pressure = air_density * marble.acoustics.click_volume[0][0] * jerk / (4 * pi * sound_speed);
    CHECK(peak(heard({0, 0, 1})) * full_scale_pa == Approx(pressure).epsilon(0.02));
    CHECK(peak(heard({1, 0, 0})) == 0);
}

TEST_CASE("a suspended floor thuds by the mass law, and then falls silent") {
    const double thickness = GENERATE(0.002, 0.004);
    Asset slab = ringing_asset({});
    slab.facts.lower = {-0.4, 0, -0.3};
    slab.facts.upper = {0.4, thickness, 0.3};
    Studio studio;
    const VoiceId floor = must(studio.add(
        BodyDef{.voice = {.pose = {ahead}}, .model = model_of(slab), .fixed = true, .suspended = true}));
    VoiceImpact impact = impact_on(floor);
    impact.a.push_local = {0, -1, 0};
    impact.impulse = 1e-3F;
    studio.post(impact);
    const std::vector<float> heard = studio.record_left(0.5);

    // So short a force has a flat spectrum, as high as its impulse.
    const double pressure = air_density * impact.impulse / (2 * pi * slab.material.density * thickness);
    for (const double hz : {100, 600}) {
        std::complex<double> sum;
        for (std::size_t i = 0; i < heard.size(); ++i)
            sum += double{heard[i]} * std::polar(1.0, 2 * pi * hz * i / default_sample_rate);
        CHECK(abs(sum) / default_sample_rate * full_scale_pa == Approx(pressure).epsilon(0.03));
    }
    CHECK(studio.statistics().voices_running == 0);
}

TEST_CASE("the last bounces go on below the tick, closer and weaker") {
    Material dead = plain_steel();
    dead.alpha = 3000;
    Studio studio;
    VoiceImpact last = impact_on(studio.add_body(ringing_asset({4000}, dead)));
    last.restitution = 0.7F;
    last.rebound_seconds = 0.02F;
    studio.post(last);
    const std::vector<float> heard = studio.record_left(0.2);
    double time = latency_frames / 48000.0;
    const double first = rms(between(heard, time - 5e-4, time + 2e-3));
    for (int bounce = 0; bounce < 5; ++bounce) {
        CHECK(rms(between(heard, time - 5e-4, time + 2e-3)) ==
              Approx(first * std::pow(0.7, bounce)).epsilon(0.05));
        time += 0.02 * std::pow(0.7, bounce);
    }
    CHECK(peak(between(heard, 0.1, 0.2)) < 1e-4 * first);
}

TEST_CASE("a faster scrape is louder and brighter, and rolling is darker than sliding") {
    const std::vector<float> slow = rubbed(0.1F, 0);
    const std::vector<float> fast = rubbed(0.5F, 0);
    CHECK(rms(fast) > 1.2 * rms(slow));
    CHECK(centroid_hz(fast) > 1.5 * centroid_hz(slow));
    CHECK(centroid_hz(rubbed(0, 0.5F)) < 0.6 * centroid_hz(fast));
    CHECK(rms(rubbed(0.5F, 0, 20)) > 2 * rms(fast));
    CHECK(peak(rubbed(0, 0)) == 0);
}

TEST_CASE("a recording is read at the speed of the slip") {
    Clip tone{.channels = 1, .samples = std::vector<float>(48000)};
    for (std::size_t i = 0; i < tone.samples.size(); ++i) tone.samples[i] = std::sin(2 * pi * i / 48);
    const std::vector<float> heard = rubbed(0.502F, 0, 5, must(Profile::recorded(tone, 0.25)));
    CHECK(pitch_near(between(heard, 0.2, 0.4), 2000, 0.3) == Approx(2000).epsilon(0.002));
    CHECK_FALSE(Profile::recorded({.channels = 1, .samples = std::vector<float>(48000)}));
}

TEST_CASE("a support damps the modes that move there, until the body is lifted") {
    const Asset bar = ringing_asset({500, 2000});
    Studio studio;
    const VoiceId body = studio.add_body(bar);
    studio.post(
        VoiceContact{.a = impact_on(body, {0, -0.01F, 0}).a, .load = static_cast<float>(9.81 * bar.mass())});
    studio.post(impact_on(body));
    studio.set_pose(body, {ahead + Vec3(0, 0.01F, 0)}, 14400);
    const std::vector<float> heard = studio.record_left(0.6);
    CHECK(decay_rate_at(between(heard, 0.05, 0.25), 500) > bar.material.decay_rate(500) + 10);
    CHECK(decay_rate_at(between(heard, 0.05, 0.25), 2000) ==
          Approx(bar.material.decay_rate(2000)).epsilon(0.02));
    CHECK(decay_rate_at(between(heard, 0.4, 0.6), 500) == Approx(bar.material.decay_rate(500)).epsilon(0.02));
}

TEST_CASE("a designer's controls need no new cook") {
    const Asset bar = ringing_asset({500, 2000});
    const std::vector<float> plain = tapped(bar);
    CHECK(rms(tapped(bar, {.gain = 0.5F})) == Approx(rms(plain) / 2).epsilon(1e-3));
    CHECK(pitch_near(tapped(bar, {.pitch = 1.5F}), 750) == Approx(750).epsilon(1e-4));
    CHECK(decay_rate_at(between(tapped(bar, {.decay = 0.25F}), 0.01, 0.5), 500) ==
          Approx(4 * bar.material.decay_rate(500)).epsilon(0.01));
    const std::vector<float> bright = tapped(bar, {.brightness = 6});
    CHECK(to_db(amplitude_at(bright, 2000) / amplitude_at(plain, 2000)) == Approx(6).margin(0.1));
    CHECK(to_db(amplitude_at(bright, 500) / amplitude_at(plain, 500)) == Approx(-6).margin(0.1));
    CHECK(peak(tapped(ringing_asset({15000}), {.pitch = 2})) < 1e-12);  // it would alias
}

TEST_CASE("merged modes add by energy, so opposite signs do not cancel") {
    Asset bar = ringing_asset({500, 500.1});
    const double one = rms(tapped(ringing_asset({500})));
    bar.acoustics.member_starts = {0, 2};
    CHECK(rms(tapped(bar, {}, -bar_end)) == Approx(std::sqrt(2) * one).epsilon(0.01));
}

TEST_CASE("under the budget a crowd keeps its spectrum, and at the end nothing runs") {
    constexpr std::uint32_t budget = 1000;
    const auto shower = [](std::uint32_t mode_budget) {
        Studio studio({.limiter = false, .mode_budget = mode_budget});
        Random random(1);
        Material material = plain_steel();
        material.alpha = 6;
        material.loss = 3e-4;
        const auto model = model_of(ringing_asset(spread_frequencies(60), material));
        for (int i = 0; i < 200; ++i) {
            const VoiceId body =
                must(studio.add(BodyDef{.voice = {.pose = {ahead * random.uniform(1, 8)},
                                                  .controls = {.pitch = random.uniform(0.5F, 1.2F)}},
                                        .model = model}));
            studio.post(impact_on(body, {random.uniform(-0.2F, 0.2F), 0.01F, 0}, random.next() % 48000));
        }
        const std::vector<float> heard = studio.record_left(1.05);
        const Statistics busy = studio.statistics();
        if (mode_budget == 0) {
            CHECK(busy.modes_rendered > 4 * budget);
        } else {
            CHECK(busy.modes_rendered < 1.5 * budget);  // some are always fading
            CHECK(busy.modes_resting > 0);
        }
        studio.record(4);
        CHECK(studio.statistics().voices_running == 0);
        return third_octave_powers(heard);
    };
    const std::vector<double> all = shower(0);
    const std::vector<double> thinned = shower(budget);
    for (int band = 8; band < 30; ++band)
        CHECK(10 * std::log10(thinned[band] / all[band]) == Approx(0).margin(1));
}

TEST_CASE("a body that rests under louder ones comes back at its true level") {
    const auto survivor = [](std::uint32_t mode_budget) {
        Studio studio({.limiter = false, .mode_budget = mode_budget});
        studio.post(impact_on(studio.add_body(ringing_asset({1000}), {.gain = 0.01F})));
        Material brief = plain_steel();
        brief.alpha = 30;
        const auto model = model_of(ringing_asset({1050}, brief));
        for (int i = 0; i < 40; ++i)
            studio.post(impact_on(must(studio.add(BodyDef{.voice = {.pose = {ahead}}, .model = model}))));
        studio.record(0.2);
        CHECK(studio.statistics().voices_running == (mode_budget == 0 ? 41 : 32));
        return amplitude_at(between(studio.record_left(1.2), 1, 1.2), 1000);
    };
    CHECK(survivor(100) == Approx(survivor(0)).epsilon(0.01));
}

TEST_CASE("a body that is moved and faintly struck while it rests comes back from its new place") {
    const auto survivor = [](std::uint32_t mode_budget) {
        Studio studio({.limiter = false, .mode_budget = mode_budget});
        const VoiceId faint = studio.add_body(ringing_asset({1000}), {.gain = 0.01F});
        Material brief = plain_steel();
        brief.alpha = 30;
        const auto model = model_of(ringing_asset({1050}, brief));
        for (int i = 0; i < 40; ++i)
            studio.post(impact_on(must(studio.add(BodyDef{.voice = {.pose = {ahead}}, .model = model}))));
        studio.post(impact_on(faint, bar_end, 6000));
        studio.set_pose(faint, {2.0F * ahead}, 7000);
        studio.record(0.135);
        CHECK((studio.level(faint) > 0) == (mode_budget == 0));
        return amplitude_at(between(studio.record_left(1.2), 1, 1.2), 1000);
    };
    CHECK(survivor(100) == Approx(survivor(0)).epsilon(0.01));
}

TEST_CASE("ten thousand impacts in one tick give a bounded sound") {
    Studio studio({.gain_db = 60});
    const auto model = model_of(ringing_asset(spread_frequencies(20)));
    for (int i = 0; i < 500; ++i) {
        const VoiceId body = must(studio.add(BodyDef{.voice = {.pose = {ahead}}, .model = model}));
        for (int impact = 0; impact < 20; ++impact) studio.post(impact_on(body, bar_end, impact));
    }
    const double highest = peak(studio.record(0.1));
    CHECK((highest > 0.5 && to_db(highest) <= -1));
    CHECK(studio.statistics().blows_simplified > 0);
}

}  // namespace
}  // namespace tetrachord::test
