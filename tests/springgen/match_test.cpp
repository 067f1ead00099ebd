// Matching a recording, against rings that are made from known partials.
#include <cmath>

#include "formats/asset.hpp"
#include "formats/wav/wav.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/meshes.hpp"
#include "tests/support/workspace.hpp"
#include "tools/springgen/match/damping_fit.hpp"
#include "tools/springgen/match/pairing.hpp"
#include "tools/springgen/match/recording.hpp"

namespace tetrachord::springgen {
namespace {

using Catch::Contains;
using test::must;

constexpr int recorded_rate = 32000;

/// Half a second of hum and noise, a soft strike and a hard one, in the last of three channels. The noise is
/// 40 dB below the peak.
Clip recorded(const std::vector<RecordedPartial>& partials) {
    Clip clip{recorded_rate, 3, std::vector<float>(3 * 4 * recorded_rate)};
    std::uint32_t random = 1;
    for (std::size_t frame = 0; frame < clip.frames(); ++frame) {
        const double time = static_cast<double>(frame) / recorded_rate;
        random = random * 1664525 + 1013904223;
        double sample =
            0.005 * std::sin(2 * pi * 50 * time) + 0.005 * std::sqrt(12) * (random / 0x1p32 - 0.5);
        for (const auto& [start, gain] : {std::pair{0.5, 0.02}, {1.0, 0.5}}) {
            for (const RecordedPartial& each : partials) {
                const double age = time - start;
                if (age > 0)
                    sample += gain / partials.size() * std::exp(-each.decay_rate * age) *
                              std::sin(2 * pi * each.hz * age);
            }
        }
        clip.samples[3 * frame + 2] = static_cast<float>(sample);
    }
    return clip;
}

TEST_CASE("the partials of the best strike are found among noise and hum, a beating pair too") {
    const std::vector<RecordedPartial> truth{{440, 1.5}, {1210, 3}, {1212.5, 3.3}, {2900, 12}, {7300, 60}};
    const RecordedStrike strike = must(find_strike(recorded(truth)));
    CHECK(strike.seconds == Approx(1).margin(0.01));
    REQUIRE(strike.partials.size() == truth.size());
    for (std::size_t i = 0; i < truth.size(); ++i) {
        CHECK(strike.partials[i].hz == Approx(truth[i].hz).epsilon(3e-4));
        CHECK(strike.partials[i].decay_rate == Approx(truth[i].decay_rate).epsilon(0.1));
    }
}

TEST_CASE("a recording with no usable ring is refused with the cause") {
    const auto cause = [](const auto& signal) {
        Clip clip{recorded_rate, 1, std::vector<float>(recorded_rate)};
        for (std::size_t i = 0; i < clip.samples.size(); ++i)
            clip.samples[i] = signal(static_cast<double>(i) / recorded_rate);
        const Result<RecordedStrike> strike = find_strike(clip);
        return strike ? "" : strike.error().fault;
    };
    CHECK_THAT(cause([](double) { return 0; }), Contains("silent"));
    CHECK_THAT(cause([](double t) { return 0.3 * std::sin(3000 * t); }),
               Contains("nothing in the recording rings"));
    CHECK_THAT(
        cause([](double t) { return std::clamp(30 * std::exp(-6 * t) * std::sin(3000 * t), -1.0, 1.0); }),
        Contains("clipped"));
    const auto syllables = [](double t) {
        const double turns = 130 * t + 3 * std::sin(8 * t) + 0.3 * std::sin(26 * t);
        return 0.3 * (turns - std::round(turns)) * std::exp(-9 * std::fmod(t, 0.35));
    };
    CHECK_THAT(cause(syllables), Contains("speech"));
}

TEST_CASE("pitch is found from an octave out, with a third of the partials missing and a stray among them") {
    const double factor = GENERATE(0.5, 0.83, 2.0);
    std::vector<SpectralLine> modes;
    std::vector<SpectralLine> partials{{123 * factor}};
    for (int i = 0; i < 30; ++i) {
        modes.push_back({300 * (1 + 0.7 * i + 0.25 * std::sin(i * i))});
        if (i % 3 != 0) partials.push_back({factor * modes.back().hz * (1 + 0.002 * std::sin(5 * i))});
    }
    CHECK(fit_pitch(partials, modes) == Approx(factor).epsilon(0.002));
}

TEST_CASE("pitch is found for another Poisson's ratio, though the upper partials are not the mesh's") {
    const int seed = GENERATE(range(1, 9));
    std::vector<SpectralLine> modes;
    std::vector<double> slopes;
    std::vector<SpectralLine> partials;
    for (int i = 0; i < 70; ++i) {
        modes.push_back({600 * std::pow(1.5 + i + 0.45 * std::sin(seed * i * i), 0.8)});
        slopes.push_back(0.35 + 0.3 * std::sin(7.0 * seed * i));
        const double hz = modes.back().hz * std::exp(0.14 * slopes.back());
        partials.push_back({i < 16 ? hz : hz * (1 + 0.02 * std::sin(seed + i * i))});
    }
    std::ranges::sort(partials, {}, &SpectralLine::hz);
    const Elastics fit = fit_elastics(partials, modes, slopes, 0.2, false);
    CAPTURE(seed);
    CHECK(fit.pitch == Approx(1).epsilon(0.003));
    CHECK(fit.poisson_change == Approx(0.14).margin(0.01));
}

TEST_CASE("the loss is found beside radiation, though a room hides the quick decays") {
    std::vector<MeasuredDecay> decays;
    for (double hz = 400; hz < 9000; hz *= 1.25)
        decays.push_back({hz, std::min(pi * 1e-3 * hz + 0.8, 14.0), 0.8});
    const DampingLaw law = fit_damping(decays, {});
    CHECK(law.room == Approx(14).epsilon(0.05));
    CHECK(law.material.loss == Approx(1e-3).epsilon(0.03));
    CHECK(law.material.alpha + law.material.beta == 0);
    CHECK(law.radiation_factor == 1);
}

TEST_CASE("the loss is found though the object is three times as dense as was given") {
    std::vector<MeasuredDecay> decays;
    for (double hz = 400; hz < 9000; hz *= 1.25) {
        const double radiation = 20 * square(std::sin(hz)) / (1 + square(square(4000 / hz)));
        decays.push_back({hz, pi * 3e-4 * hz + radiation / 3, radiation});
    }
    const DampingLaw law = fit_damping(decays, {.loss = 1e-3});
    CHECK(law.material.loss == Approx(3e-4).epsilon(0.03));
    CHECK(law.radiation_factor == Approx(1.0 / 3).epsilon(0.05));
}

TEST_CASE("the damping stays as given when a room outlasts every partial") {
    std::vector<MeasuredDecay> decays;
    for (double hz = 3000; hz < 15000; hz *= 1.15)
        decays.push_back(
            {.hz = hz, .rate = 15 + 3 * std::sin(hz), .radiation = hz / 150, .blurred = hz > 9000});
    const Material given{.loss = 8e-4, .alpha = 1};
    const DampingLaw law = fit_damping(decays, given);
    CHECK(law.room < 18);
    CHECK(law.material.loss == Approx(given.loss).epsilon(0.01));
    CHECK(law.material.alpha == given.alpha);
}

TEST_CASE("a matched bar has the recording's partials and its material, and later cooks keep them") {
    const test::Workspace work;
    work.write("bar.obj", test::to_obj(test::box_surface({0.3, 0.006, 0.03})));
    const auto cook = [&](std::vector<std::string> words) {
        words.insert(words.end(), {"--modes=6", "--tolerance=0.03"});
        return work.run(words);
    };
    // Beam theory for a speed of sound of 3,500 m/s, with the second partial a little flat and short.
    const double unit_hz = 0.006 * 3500 / std::sqrt(12) / (2 * pi * 0.09);
    std::vector<RecordedPartial> truth;
    for (const double root : {4.730, 7.853 * 0.995, 10.996})
        truth.push_back({unit_hz * root * root, pi * 2e-3 * unit_hz * root * root});
    truth[1].decay_rate *= 1.5;
    work.write("hit.wav", must(encode_wav(recorded(truth))));
    work.write("bar.toml", "match = 'hit.wav'\ntets = 100");
    CHECK_THAT(cook({"tetconvert", "bar.obj"}).err,
               Contains("3 of its 3 partials") && Contains("young = ") && !Contains("likeness"));

    const auto check = [&](double pitch) {
        const Asset asset = must(load_asset(work / "bar.tetc"));
        CHECK(std::sqrt(asset.material.young / asset.material.density) == Approx(3500).epsilon(0.01));
        CHECK(asset.material.loss == Approx(2e-3).epsilon(0.1));
        for (std::size_t i = 0; i < truth.size(); ++i) {
            const std::size_t mode = std::array{0, 1, 3}.at(i);  // the third bends sideways
            CHECK(asset.modes.frequencies_hz.at(mode) == Approx(pitch * truth[i].hz).epsilon(3e-4));
            CHECK(asset.acoustics.decay_rates[mode] == Approx(pitch * truth[i].decay_rate).epsilon(0.1));
        }
    };
    check(1);
    CHECK_THAT(cook({"tetconvert", "bar.obj"}).err, Contains("up to date"));
    REQUIRE(cook({"springgen", "bar.tetc", "--size=0.15"}).succeeded());
    check(2);

    const std::string before = work.read("bar.tetc");
    work.write("hit.wav", must(encode_wav(recorded({}))));
    CHECK_THAT(cook({"springgen", "bar.tetc", "--match=hit.wav"}).err,
               Contains("hit.wav: nothing in the recording rings"));
    CHECK((work.read("bar.tetc") == before));
}

TEST_CASE("the notes of the air in a vessel do not lower its fitted stiffness") {
    const test::Workspace work;
    work.write("tin.obj", test::to_obj(test::box_surface({0.1, 0.08, 0.065})));
    work.run_ok({"tetconvert", "tin.obj", "--wall=0.004", "--modes=6", "--tolerance=0.2", "--tets=100"});
    const Asset tin = must(load_asset(work / "tin.tetc"));
    std::vector<RecordedPartial> truth;
    for (std::size_t mode = 0; mode < 3; ++mode) {
        truth.push_back({tin.air.modes.at(mode).frequency_hz, 8});
        truth.push_back({1.1 * tin.modes.frequencies_hz[2 * mode], 8});
    }
    work.write("hit.wav", must(encode_wav(recorded(truth))));
    work.run_ok({"springgen", "tin.tetc", "--match=hit.wav", "--modes=6", "--tolerance=0.2"});
    CHECK(std::sqrt(must(load_asset(work / "tin.tetc")).material.young / tin.material.young) ==
          Approx(1.1).epsilon(0.003));
}

}  // namespace
}  // namespace tetrachord::springgen
