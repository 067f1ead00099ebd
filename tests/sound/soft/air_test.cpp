// The air that a contact patch displaces, and the ring of a cavity.
#include <numeric>

#include "runtime/sound/mix/spatializer.hpp"
#include "tests/sound/soft/hearing.hpp"
#include "tests/support/catch.hpp"

namespace tetrachord::test {
namespace {

constexpr double cavity_radius = 0.117;

/// One heavy particle, which has no vibration of its own.
std::shared_ptr<const sound::SoftModel> bare_model(bool hollow) {
    SoftNetwork network{.positions = {Vec3(0)}, .masses = {1}, .loss = 0.1F};
    if (hollow) network.cavity = {static_cast<float>(4 * pi / 3 * std::pow(cavity_radius, 3)), 3.4F, 3500};
    return must(sound::SoftModel::create(network));
}

/// In pascals at 1 m, from its first sample.
std::vector<float> bounce(const std::shared_ptr<const sound::SoftModel>& model, const ContactPatch& patch,
                          float pitch = 1) {
    Hearing hearing({.voice = {.controls = {.pitch = pitch}}, .model = model}, {0, 0, 1});
    std::vector<float> heard =
        hearing.strike({.start = 1000, .duration = 0.012F, .energy = 1, .shares = {1}, .patch = patch})
            .listen(0.5);
    heard.erase(heard.begin(),
                std::ranges::find_if(heard, [](float sample) { return std::abs(sample) > 1e-6F; }));
    const float ear = sound::ear_gains(sound::looking_at({0, 0, 1}, Vec3(0)), Vec3(0), 0.1F).x;
    for (float& sample : heard) sample *= static_cast<float>(sound::full_scale_pa) / ear;
    return heard;
}

TEST_CASE("a flattening ball gives one cycle, which peaks at rho a v^2 / r and leaves no air behind") {
    for (const float speed : {1.0F, 2.0F, 4.4F}) {
        const std::vector<float> heard = bounce(bare_model(false), {0.12F, 2, speed, 0.8F});
        CHECK(peak(heard) == Approx(air_density * 0.12 * square(speed)).epsilon(0.03));
        CHECK(peak(between(heard, 0.0125, 0.4)) == 0);
        CHECK(std::abs(std::accumulate(heard.begin(), heard.end(), 0.0)) < 1e-3 * peak(heard));
        const double middle = heard[std::lround(0.0055 * default_sample_rate)];
        CHECK(middle < -0.6 * peak(heard));
    }
    const std::vector<float> shifted = bounce(bare_model(false), {0.12F, 1, 2, 0.8F}, 2);
    CHECK(peak(shifted) == Approx(air_density * 0.12 * square(2) / 2).epsilon(0.03));
    CHECK(peak(between(shifted, 0.0065, 0.4)) == 0);
}

TEST_CASE("the air within a ball rings at a sphere's modes, and lower once it has swollen") {
    for (const float swelling : {1.0F, 1.3F}) {
        const std::vector<float> heard = bounce(bare_model(true), {0.12F, 2, 4.4F, 0.8F, 55000, swelling});
        const Signal ring = between(heard, 0.04, 0.2);
        for (const double root : {2.082, 3.342}) {
            const double hz = root * sound_speed / (2 * pi * cavity_radius * std::cbrt(swelling));
            CHECK(pitch_near(ring, hz, 0.1) == Approx(hz).epsilon(0.002));
            CHECK(amplitude_at(ring, hz) > 30 * amplitude_at(ring, 1.15 * hz));
            CHECK(decay_rate_at(ring, hz) > 5);
        }
    }
}

TEST_CASE("a light wall lets the air's ring out, but the thump keeps its peak") {
    SoftNetwork network{.positions = {Vec3(0)}, .masses = {1}, .loss = 0.1F};
    network.cavity = {static_cast<float>(4 * pi / 3 * std::pow(0.25, 3)), 0.33F, 900};
    const std::vector<float> heard = bounce(must(sound::SoftModel::create(network)), {0.25F, 2, 4.4F, 0.8F});
    CHECK(to_db(peak(heard) / (air_density * 0.25 * square(4.4))) == Approx(0).margin(3));
}

TEST_CASE("the air in a cavity is a spring behind its wall") {
    const sound::SoftSound path = GENERATE(sound::SoftSound::springs, sound::SoftSound::modes);
    constexpr float mass = 0.01F;
    constexpr float stiffness = 1000;
    constexpr float area = 0.01F;
    constexpr float volume = 0.005F;
    const SoftNetwork piston{.positions = {Vec3(0), Vec3(0, 0.1F, 0)},
                             .masses = {mass, mass},
                             .springs = {{{0, 1}, 0.1F, stiffness}},
                             .patches = {{{{1, 1, 1, 1}}, {0, 0.1F, 0}, {0, area, 0}}},
                             .cavity = {.volume = volume}};
    const std::array<Index, 1> held{0};
    const std::vector<float> heard =
        Hearing({.model = must(sound::SoftModel::create(piston, held)), .sound = path})
            .strike({.duration = 0.002F,
                     .energy = 1,
                     .impulse_local = {0, 1e-3F, 0},
                     .nodes = {1},
                     .shares = {1}})
            .listen(1);
    const double hz =
        std::sqrt((stiffness + air_density * square(sound_speed * area) / volume) / mass) / (2 * pi);
    CHECK(pitch_near(between(heard, 0.1, 1), hz, 0.6) == Approx(hz).epsilon(0.01));
}

TEST_CASE("what a body lies on adds its loss to the springs'") {
    const auto rate = [](float contact_loss) {
        Hearing hearing;
        hearing.engine.post(hearing.voice, Retune{.contact_loss = contact_loss});
        const std::vector<float> heard = hearing.strike().listen(0.3);
        return decay_rate_at(between(heard, 0.05, 0.3), pitch_near(heard, 82, 0.1));
    };
    CHECK(rate(0.04F) - rate(0) == Approx(0.04 * pi * 82).epsilon(0.2));
}

}  // namespace
}  // namespace tetrachord::test
