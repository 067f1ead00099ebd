#include <functional>

#include "tests/sound/studio.hpp"
#include "tests/support/catch.hpp"

namespace tetrachord::test {
namespace {

using namespace sound;

constexpr double frames_per_metre = default_sample_rate / sound_speed;

/// A steel ball with no audible mode.
Asset steel_ball(float radius) {
    Asset ball = ringing_asset({});
    ball.facts.volume = 4 * pi / 3 * std::pow(radius, 3);
    ball.acoustics.click_volume = Mat3(2 * pi * std::pow(radius, 3));
    ball.acoustics.click_radius = radius;
    return ball;
}

/// The peak pressure of two rigid spheres that touch at the origin along x, under a force of sin^1.5. Each
/// gives its own impulse response, e^-x (cos x - sin x) with x = c t / a, from the moment that its surface is
/// heard.
double two_spheres_pa(std::array<float, 2> radii, double impulse, double seconds, DVec3 listener) {
    constexpr double step = 1e-6;
    std::vector<double> pressure(2000);
    for (const int side : {0, 1}) {
        const double radius = radii[side];
        const double sign = side == 0 ? -1 : 1;
        const DVec3 to = listener - DVec3(sign * radius, 0, 0);
        const double arrives = (length(to) - radius - length(listener) + 0.2) / sound_speed;
        const double scale =
            air_density * sound_speed * radius * sign * to.x / dot(to, to) / steel_ball(radius).mass();
        for (double t = step / 2; t < seconds; t += step) {
            const double given =
                impulse * step * std::pow(std::sin(pi * t / seconds), 1.5) / (0.556418 * seconds);
            for (std::size_t i = 0; i < pressure.size(); ++i) {
                const double x = (step * static_cast<double>(i) - t - arrives) * sound_speed / radius;
                if (x >= 0) pressure[i] += scale * given * std::exp(-x) * (std::cos(x) - std::sin(x));
            }
        }
    }
    return std::max(std::ranges::max(pressure), -std::ranges::min(pressure));
}

TEST_CASE("the two clicks of a collision add as two spheres' do, with or without propagation") {
    const std::array radii = GENERATE(std::array{0.0254F, 0.0254F}, std::array{0.04F, 0.02F});
    const bool propagation = GENERATE(false, true);
    const double mass = 1 / (1 / steel_ball(radii[0]).mass() + 1 / steel_ball(radii[1]).mass());
    const double compliance = 2 * plain_steel().contact_compliance();
    const double seconds = 2.868 * std::pow(square(mass * compliance) * (1 / radii[0] + 1 / radii[1]), 0.2);
    const auto heard = [&](Vec3 listener) {
        Studio studio({.limiter = false, .max_voices = 4, .max_events = 16});
        studio.set_propagation(propagation);
        studio.set_listener(looking_at(listener, Vec3(0)));
        const auto side = [&](int which, float sign) -> VoiceTouch {
            // The poses are those of a tick later, by when the second ball has moved on.
            const Pose pose{{sign * radii[which] + 0.015F * static_cast<float>(which), 0, 0}};
            const VoiceId ball = must(studio.add(BodyDef{{pose}, model_of(steel_ball(radii[which]))}));
            return {ball, {-sign * radii[which], 0, 0}, {sign, 0, 0}, Vec3(0), 1 / radii[which]};
        };
        studio.post(VoiceImpact{300, side(0, -1), side(1, 1), static_cast<float>(2 * mass), 1, 1});
        return full_scale_pa * peak(studio.record_left(0.05));
    };
    for (const Vec3 listener : {Vec3(1, 0, 0), Vec3(-1, 0, 0), normalize(Vec3(1, 0, 1))}) {
        CAPTURE(radii[0], propagation, listener.x);
        CHECK(to_db(heard(listener) / two_spheres_pa(radii, 2 * mass, seconds, listener)) ==
              Approx(0).margin(1.5));
    }
    CHECK(to_db(heard({0, 0, 1}) / heard({1, 0, 0})) < -20);
}

TEST_CASE("with propagation every kind of source is late by its distance, and a soft body only once") {
    constexpr std::size_t frames = 20 * block_frames;
    const Vec3 far{0, 0, -1.0 * frames / frames_per_metre};
    const int kind = GENERATE(range(0, 4));
    const auto heard = [&](bool propagation) {
        Studio studio;
        studio.set_propagation(propagation);
        const VoiceDef voice{.pose = {far}};
        if (kind == 0)
            studio.post(impact_on(must(studio.add(BodyDef{voice, model_of(ringing_asset({900}))}))));
        if (kind == 1) must(studio.add(OscillatorDef{voice}));
        if (kind == 2) studio.post({}, Bubble{.position = far});
        if (kind == 3) {
            const SoftDef soft{.voice = voice, .model = soft_tetrahedron(), .travel_delay = propagation};
            studio.post(must(studio.add(soft)), node_force());
        }
        return studio.record_left(0.2);
    };
    const std::vector<float> at_once = heard(false);
    std::vector<float> late = heard(true);
    CAPTURE(kind);
    for (std::size_t i = 0; frames + i < late.size(); ++i) late[frames + i] -= at_once[i];
    CHECK(peak(late) < 2e-3 * peak(at_once));
}

/// A tone of 1 kHz whose place is given once a tick.
std::vector<float> moving_tone(const std::function<Vec3(float)>& place, double seconds, Tap tap = Tap::none) {
    Studio studio({.limiter = false, .max_voices = 4, .max_events = 1024});
    studio.set_propagation(true);
    const VoiceId tone = must(studio.add(OscillatorDef{{.pose = {place(0)}, .tap = tap}, 1000}));
    std::vector<float> heard;
    for (Frame tick = 0; tick < std::lround(60 * seconds); ++tick) {
        studio.set_pose(tone, {place(static_cast<float>(tick + 1) / 60)}, 800 * tick);
        std::vector<float> stereo = studio.record(1.0 / 60);
        if (tap != Tap::none) studio.read_tap(tone, stereo);
        std::ranges::copy(channel(stereo), std::back_inserter(heard));
    }
    return heard;
}

TEST_CASE("a moving source shifts by Doppler's law, with no sidebands at the rate of ticks or blocks") {
    const float speed = GENERATE(30.0F, -30.0F, 100.0F);
    const std::vector<float> heard = moving_tone([&](float t) { return Vec3(0, 0, -200 + speed * t); }, 1.3);
    const Signal steady = between(heard, 0.8, 1.3);
    const double hz = 1000 * sound_speed / (sound_speed - speed);
    CHECK(pitch_near(steady, hz) == Approx(hz).epsilon(2e-4));
    for (const double rate : {60.0, -60.0, 120.0, 187.5, -187.5, 1500.0})
        CHECK(to_db(amplitude_at(steady, hz * (1 + rate / 1000)) / amplitude_at(steady, hz)) < -70);
}

TEST_CASE("a source that sweeps past glides smoothly, and its stem travels with it") {
    const auto passing = [](float t) { return Vec3(30 * (t - 1), 0, -3); };
    const std::vector<float> heard = moving_tone(passing, 2);
    std::vector<float> windowed = heard;
    for (std::size_t i = 0; i < heard.size(); ++i) windowed[i] *= square(std::sin(pi * i / heard.size()));
    const std::vector<double> bands = third_octave_powers(windowed);
    for (const int band : {12, 13, 14, 20, 21, 22, 25}) CHECK(10 * std::log10(bands[band] / bands[17]) < -65);
    CHECK(moving_tone(passing, 2, Tap::stereo) == heard);
}

TEST_CASE("a source that is put somewhere else keeps its pitch, and makes no click") {
    const std::vector<float> heard = moving_tone([](float t) { return Vec3(0, 0, t < 0.5F ? -40 : -30); }, 1);
    CHECK(roughest_step(between(heard, 0.3, 1), 1000) < 0.005 * peak(heard));
    CHECK(peak(between(heard, 0, 39 * frames_per_metre / default_sample_rate)) == 0);
}

}  // namespace
}  // namespace tetrachord::test
