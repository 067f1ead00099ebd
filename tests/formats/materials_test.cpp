#include "formats/materials/materials.hpp"

#include "tests/support/catch.hpp"
#include "tests/support/workspace.hpp"

namespace tetrachord::test {
namespace {

using Catch::Contains;

Result<Material> oak_from(const std::string& toml) {
    const Workspace here;
    here.write("mine.toml", toml);
    MaterialLibrary library;
    TETRACHORD_TRY(library.load(here / "mine.toml"));
    return library.find("oak");
}

std::string complaint(const std::string& toml) {
    return oak_from(toml).error().message();
}

TEST_CASE("every preset is a valid material that loses energy") {
    const MaterialLibrary presets;
    CHECK(presets.names().size() >= 15);
    for (const std::string& name : presets.names()) {
        const Material material = must(presets.find(name));
        CHECK(material.fault() == nullptr);
        CHECK(material.decay_rate(1000) > 0);
    }
    CHECK(must(presets.find("Steel")).density == 7850);
    CHECK_THAT(presets.find("aluminum").error().message(), Contains("Did you mean 'aluminium'"));
}

TEST_CASE("a user's material starts from a preset or from one above it, however the file was saved") {
    const std::string toml =
        "[timber]\nbase = \"wood\"\ndensity = 700\n[oak]\nbase = \"timber\"\nyoung = 12e9\n";
    const Material oak = must(oak_from(toml));
    CHECK(oak.density == 700);
    CHECK(oak.young == 12e9);

    std::string windows = "\xFF\xFE";
    for (const char letter : toml)
        windows += letter == '\n' ? std::string("\r\0\n\0", 4) : std::string{letter, '\0'};
    CHECK(must(oak_from(windows)) == oak);
    CHECK(must(oak_from("\xEF\xBB\xBF" + toml)) == oak);
}

TEST_CASE("a faulty material is refused with its line and what is allowed") {
    const std::string start = "[oak]\nbase = \"wood\"\n";
    CHECK_THAT(complaint(start + "poisson = 0.5"), Contains("mine.toml:3") && Contains("0.499"));
    CHECK_THAT(complaint(start + "density = -1"), Contains("density cannot be -1"));
    CHECK_THAT(complaint(start + "young = \"stiff\""), Contains("not a number"));
    CHECK_THAT(complaint(start + "densty = 5"), Contains("Did you mean 'density'"));
    CHECK_THAT(complaint(start + "loss = 0,02"), Contains("mine.toml:3") && Contains("decimals"));
    CHECK_THAT(complaint("[oak]\ndensity = 700"), Contains("has no young"));
    CHECK_THAT(complaint("[oak]\nbase = \"wod\""), Contains("mine.toml:2") && Contains("'wood'"));
}

TEST_CASE("a loss factor given as an override replaces all other damping") {
    const Material material =
        must(MaterialOverrides{.loss = 0.01}.applied_to(must(MaterialLibrary().find("wood"))));
    CHECK(material.decay_rate(100) == Approx(0.01 * pi * 100));
}

}  // namespace
}  // namespace tetrachord::test
