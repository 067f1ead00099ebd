// The assets that the release cooked: see assets/README.md.
#include "tests/compatibility/released.hpp"
#include "tests/support/catch.hpp"

namespace tetrachord::test {
namespace {

struct Frozen {
    std::string file;
    std::string model;
    double mass_kg;
    int solid_tets;
    int lattice_tets;
    int springs;
    std::vector<double> frequencies_hz;
};

const std::vector<Frozen> frozen_assets{
    {"whole.tetc", "fem", 0.108, 6, 21, 56, {bar_hz, 2563.96, 3571.97, 5877.31}},
    {"stripped.tetc", "fem", 0.108, 6, 21, 56, {bar_hz, 2563.96, 3571.97, 5877.31}},
    {"clamped.tetc", "fem", 0.108, 6, 21, 56, {209.97, 416.29, 1300.96, 2494.67}},
    {"shell.tetc", "shell", 0.081, 12, 20, 47, {438.16, 473.24, 1015.12, 1114.2}},
    {"mesh_only.tetc", "", 0.108, 6, 21, 0, {}},
};

TEST_CASE("a released asset opens whole, and sounds at its pitch") {
    const Released here;
    for (const Frozen& asset : frozen_assets) {
        INFO(asset.file);
        const Json facts = here.facts(asset.file);
        CHECK(facts.at("format_version") == 1);
        CHECK(facts.at("material").at("name") == "aluminium");
        CHECK(facts.at("model") == asset.model);
        CHECK(facts.at("mass_kg").get<double>() == Approx(asset.mass_kg));
        CHECK(facts.at("solid").at("tets") == asset.solid_tets);
        CHECK(facts.at("solid").contains("dihedral_histogram") == (asset.file != "stripped.tetc"));
        CHECK(facts.at("lattice").at("tets") == asset.lattice_tets);
        CHECK(facts.at("springs") == asset.springs);
        REQUIRE(facts.at("modes").size() == asset.frequencies_hz.size());
        if (asset.frequencies_hz.empty()) continue;

        here.ok("tetplay strike " + asset.file + " --wav hit.wav --seconds 0.5");
        const Wav hit = here.wav("hit.wav");
        for (std::size_t mode = 0; mode < asset.frequencies_hz.size(); ++mode) {
            const double hz = asset.frequencies_hz[mode];
            CHECK(facts.at("modes").at(mode).at("frequency_hz").get<double>() == Approx(hz).epsilon(0.005));
        }
        CHECK(hit.rings_at(asset.frequencies_hz[0]));
        CHECK(hit.rings_at(asset.frequencies_hz[2]));
    }
}

TEST_CASE("a released asset can be cooked again") {
    const Released here;
    const auto cooked_hz = [&](const std::string& asset, const std::string& flags) {
        here.ok("springgen " + asset + " -o again.tetc --modes 4 " + flags);
        return lowest_hz(here.facts("again.tetc"));
    };
    CHECK(cooked_hz("mesh_only.tetc", "") == Approx(bar_hz).epsilon(0.01));
    CHECK(cooked_hz("stripped.tetc", "--size 0.4") == Approx(bar_hz / 2).epsilon(0.01));
    // A slender bar's bending hardly depends on Poisson's ratio, but a change of it needs the solid.
    CHECK(cooked_hz("whole.tetc", "--poisson 0.3") == Approx(bar_hz).epsilon(0.01));
    CHECK(cooked_hz("clamped.tetc", "--poisson 0.3") == Approx(209.97).epsilon(0.015));
    CHECK(cooked_hz("shell.tetc", "--model shell --density 10800") == Approx(438.16 / 2).epsilon(0.01));
}

}  // namespace
}  // namespace tetrachord::test
