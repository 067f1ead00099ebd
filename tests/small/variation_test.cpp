// A model of another size or material, beside the object cooked so.
#include <tetrachord.h>

#include "formats/rescaled.hpp"
#include "formats/support/files.hpp"
#include "tests/small/cooked_bowl.hpp"
#include "tests/small/likeness.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/signal.hpp"

namespace tetrachord::test {
namespace {

/// Half a second of a knock on the side of the bowl, which is `scale` times its first size.
std::vector<float> knock_on(const std::string& bytes, const TcVariation& variation, float scale) {
    TcPreparedModel* prepared = nullptr;
    TcPreparedModel* varied = nullptr;
    TcEngine* engine = nullptr;
    const TcSettings settings{.no_limiter = 1};
    TcBodySettings body{.position = {0.9F, -0.8F, -2}};
    TcImpact impact{.point = {0.9F + 0.15F * scale, -0.8F + 0.06F * scale, -2},
                    .normal = {-1, 0, 0},
                    .speed = 1,
                    .mass = 0.005F};
    REQUIRE(tc_prepare_model(bytes.data(), bytes.size(), &prepared) == TC_OK);
    REQUIRE(tc_vary_model(prepared, &variation, &varied) == TC_OK);
    REQUIRE(tc_create(&settings, &engine) == TC_OK);
    REQUIRE(tc_add_model(engine, varied, &body.model) == TC_OK);
    REQUIRE(tc_create_body(engine, &body, &impact.a) == TC_OK);
    REQUIRE(tc_report_impact(engine, &impact) == TC_OK);
    std::vector<float> stereo(48000);
    tc_render(engine, stereo.data(), stereo.size() / 2);
    tc_destroy(engine);
    tc_release_prepared_model(prepared);
    tc_release_prepared_model(varied);
    return channel(stereo);
}

TEST_CASE("a small asset at half or twice the scale, or in earthenware, sounds as the object cooked so") {
    const auto [flag, variation] = GENERATE(
        std::pair("--size=0.15", TcVariation{sizeof(TcVariation), 0.5F}),
        std::pair("--size=0.6", TcVariation{sizeof(TcVariation), 2}),
        std::pair("--material=earthenware", TcVariation{sizeof(TcVariation), 1, 2000, 25e9F, 0.004F}));
    INFO(flag);
    const Workspace& here = cooked_bowl();
    here.run_ok({"springgen", "bowl.tetc", flag, "--modes=24", "--tolerance=0.2", "-o", "again.tetc"});
    const std::vector<float> cooked = knock_on(here.read("again.tetc"), {sizeof variation}, variation.scale);
    const std::vector<float> varied = knock_on(here.read(bowl_file_for("sound")), variation, variation.scale);

    const double hz = pitch_near(cooked, must(load_asset(here / "again.tetc")).modes.frequencies_hz.front());
    const double varied_hz = pitch_near(varied, hz, 0.05);
    CHECK(varied_hz == Approx(hz).epsilon(0.01));
    CHECK(decay_rate_at(varied, varied_hz) == Approx(decay_rate_at(cooked, hz)).epsilon(0.2));
    CHECK(to_db(amplitude_at(varied, varied_hz) / amplitude_at(cooked, hz)) == Approx(0).margin(3));
    CHECK(to_db(rms(varied) / rms(cooked)) == Approx(0).margin(3));
}

TEST_CASE("a small asset at a third of the wave speed radiates as a new cook, up to the top of hearing") {
    const Workspace& here = cooked_bowl();
    here.run_ok(
        {"springgen", "bowl.tetc", "--young=8e9", "--modes=24", "--tolerance=0.2", "-o", "slow.tetc"});
    const Asset cooked = must(load_asset(here / "slow.tetc"));
    const Asset small = must(load_asset(here / bowl_file_for("sound")));
    const Asset varied = rescaled(small, cooked.material, longest_side(cooked.facts));
    must(validate(varied));
    // Past the eighth, the modes lie among resonances of the bowl's air, which are narrower than the curves'
    // steps.
    for (std::size_t mode = 0; mode < 8; ++mode)
        CHECK(varied.acoustics.decay_rates[mode] == Approx(cooked.acoustics.decay_rates[mode]).epsilon(0.2));
    double mean_square = 0;
    for (std::size_t mode = 0; mode < 24; ++mode)
        mean_square += square(to_db(std::sqrt(varied.acoustics.efficiencies[mode] /
                                              cooked.acoustics.efficiencies[mode]))) /
                       24;
    CHECK(std::sqrt(mean_square) < 3);
    CHECK(varied.tail.edges_hz.back() == Approx(highest_audible_hz));
    CHECK(strike_difference(cooked, varied, 12).level == Approx(0).margin(3));

    // Only the wave speed counts, whatever is done to the size beside it.
    CHECK_THAT(rescaled(small, cooked.material, 0.6).acoustics.efficiencies,
               Catch::Approx(varied.acoustics.efficiencies));
}

}  // namespace
}  // namespace tetrachord::test
