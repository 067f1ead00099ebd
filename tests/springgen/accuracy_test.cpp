// Prints the table of pitch in docs/accuracy.md, from whole cooks. It is slow, so it runs only when named.
#include <fmt/core.h>

#include <regex>

#include "tests/springgen/bodies.hpp"

namespace tetrachord::springgen {
namespace {

class PitchTable {
public:
    PitchTable() {
        fmt::print("| Body | Against | Modes | Springs before the fit | Springs | Other model |\n");
    }

    Asset cook(const TriangleMesh& mesh, const std::vector<std::string>& flags) {
        work_.write("body.obj", test::to_obj(mesh));
        std::vector<std::string> words{"tetconvert", "body.obj", "-v", "--young=2e11", "--density=7850"};
        words.insert(words.end(), flags.begin(), flags.end());
        said_ = work_.run(words).err;
        return must(load_asset(work_ / "body.tetc"));
    }

    /// `other` is a model to try on the five lowest modes too, or empty.
    void add(const char* body, const char* against, const TriangleMesh& mesh, std::vector<std::string> flags,
             const std::vector<double>& expected_hz, const std::string& other = "") {
        const Asset asset = cook(mesh, flags);
        check_frequencies(asset.modes.frequencies_hz, expected_hz, 0.01);
        std::smatch unfitted;
        REQUIRE(std::regex_search(said_, unfitted, std::regex(R"(error (\d+)\.\d% before)")));
        fmt::print("| {} | {} | {} | {}% | {} |", body, against,
                   worst(asset.modes.frequencies_hz, expected_hz, 10), unfitted.str(1),
                   worst(asset.springs.frequencies_hz, expected_hz, 10));
        if (!other.empty()) {
            flags.insert(flags.end(), {"--model", other, "--modes", "5"});
            fmt::print(" `{}`: {}", other, worst(cook(mesh, flags).modes.frequencies_hz, expected_hz, 5));
        }
        fmt::print(" |\n");
    }

private:
    static std::string worst(const std::vector<double>& hz, const std::vector<double>& expected,
                             std::size_t count) {
        double error = 0;
        for (std::size_t i = 0; i < count; ++i) error = std::max(error, std::abs(hz.at(i) / expected[i] - 1));
        return fmt::format("{:.2f}%", 100 * error);
    }

    test::Workspace work_;
    std::string said_;
};

TEST_CASE("whole cooks with default settings are within 1% in pitch", "[.accuracy]") {
    PitchTable table;
    const TriangleMesh ball = test::sphere_surface(0.1, 3);
    const double volume = table.cook(ball, {"--mesh-only"}).facts.volume;
    table.add("Ball, 200 mm", "Lamb's theory", ball, {"--poisson=0.25"}, free_ball_hz(volume));
    table.add("Bar, 500 x 12 x 8 mm", "Beam theory", test::box_surface({0.5, 0.012, 0.008}),
              {fmt::format("--poisson={}", plain_steel().poisson)}, slender_bar_hz(), "particles");

    const TriangleMesh sheet{{{0, 0, 0}, {0.2, 0, 0}, {0.2, 0.2, 0}, {0, 0.2, 0}}, {{0, 1, 2}, {0, 2, 3}}};
    table.add("Plate, 200 x 200 x 1 mm, from two triangles", "Kirchhoff's theory", sheet,
              {"--poisson=0.3", "--thickness=0.001"}, free_plate_hz(plain_steel(), 0.2, 0.001), "shell");

    const TriangleMesh bowl = boundary_mesh(bowl_tets(0.08, 0.004, 48, 8));
    const Asset fine = table.cook(bowl, {"--modes=10", "--tolerance=0.001", "--effort=4"});
    table.add("Bowl, 164 mm, 4 mm wall", "A finer solve", bowl, {},
              {fine.modes.frequencies_hz.begin(), fine.modes.frequencies_hz.begin() + 10});
    fmt::print("The finer solve estimates its own error at {:.2f}%.\n", 100 * fine.modes.error_estimate);
}

}  // namespace
}  // namespace tetrachord::springgen
