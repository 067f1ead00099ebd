// The tail, as the engine plays it.
#include <numeric>

#include "runtime/sound/modal/contact_damping.hpp"
#include "tests/sound/studio.hpp"
#include "tests/support/catch.hpp"

namespace tetrachord::test {
namespace {

using namespace sound;

constexpr float tail_strength = 50;  // 1/kg
constexpr float tail_decay = 20;     // 1/s
constexpr int tail_count = 60;

/// The made-up bar, with one band from 4 to 5 kHz that stands for `modes` modes and is struck along y.
Asset with_tail(float modes) {
    Asset asset = ringing_asset({500});
    const std::size_t vertices = asset.surface.positions.size();
    asset.tail = {.edges_hz = {4000, 5000},
                  .groups = std::vector<std::uint8_t>(vertices),
                  .axes = std::vector(vertices, Vec3(0, 1, 0)),
                  .top_strength = tail_strength,
                  .group_count = 1,
                  .patterns = std::vector(9, static_cast<std::uint8_t>(Tail::pattern_unit))};
    for (std::size_t vertex = 0; vertex < vertices; ++vertex)
        asset.tail.levels.insert(asset.tail.levels.end(), {255, 0});
    for (int i = 0; i < tail_count; ++i) {
        const auto n = static_cast<float>(i);
        asset.tail.resonators.push_back({4000 + 1000 * n / tail_count,
                                         tail_decay,
                                         0.1F,
                                         modes / tail_count,
                                         1.0F / tail_count,
                                         1,
                                         {100, 0, 0},
                                         2.4F * n});
    }
    must(validate(asset));
    return asset;
}

TEST_CASE("a strike gives the tail the energy that its strength says, and a push across it gives none") {
    const Asset asset = with_tail(600);
    const auto power_above = [](const std::vector<float>& heard) {
        const std::vector<double> powers = third_octave_powers(heard);
        return powers[22] + powers[23] + powers[24] + powers[25];
    };
    const auto model = model_of(asset);
    std::vector<float> inputs(model->resonators().size());
    model->excitation(model->locate(bar_end), {0, -2, 0}, inputs);
    float strength = 0;
    for (const float input : std::span(inputs).subspan(1)) strength += square(input);
    CHECK(strength == Approx(4 * tail_strength).epsilon(0.05));

    Studio studio;
    VoiceImpact impact = impact_on(studio.add_body(asset), bar_end);
    studio.post(impact);
    const std::vector<float> heard = studio.record_left(0.4);
    const double pressure2 =
        square(1e-3 * asset.tail.resonators[0].rms_pattern() / full_scale_pa) * tail_strength / 2;
    const double solved2 = square(1e-3 * ringing_asset_pattern / full_scale_pa) / asset.mass();
    const double expected =
        pressure2 / (2 * tail_decay * 0.4) + solved2 * std::exp(-0.4 * asset.material.decay_rate(500));
    CHECK(square(rms(heard)) == Approx(expected).epsilon(0.2));

    Studio other;
    impact = impact_on(other.add_body(asset), bar_end);
    impact.a.push_local = {0, 0, 1};
    other.post(impact);
    const std::vector<float> sideways = other.record_left(0.4);
    CHECK(power_above({sideways.begin() + 480, sideways.end()}) < 1e-6 * power_above(heard));
}

TEST_CASE("a contact damps the tail as it would each mode that the tail stands for") {
    const auto mean_rate = [](float modes) {
        const auto model = model_of(with_tail(modes));
        ContactDamping damping;
        damping.touch({.point_local = bar_end, .push_local = {0, 1, 0}}, {}, 10, true, 1);
        std::vector<float> rates(model->resonators().size());
        damping.rates(*model, rates);
        return std::reduce(rates.begin() + 1, rates.end()) / tail_count;
    };
    CHECK(mean_rate(60) > 0);
    CHECK(mean_rate(600) == Approx(mean_rate(60) / 10));
}

}  // namespace
}  // namespace tetrachord::test
