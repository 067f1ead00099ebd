// Prints the table of pitch in docs/accuracy.md, from whole cooks. It is slow, so it runs only when named.
#include <fmt/core.h>

#include <optional>
#include <random>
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

/// A rectangle turned about the y axis.
TriangleMesh tube_surface(double radius, double wall, double height, Index sides) {
    TriangleMesh mesh;
    for (Index side = 0; side < sides; ++side) {
        const DVec3 out(std::cos(2 * pi * side / sides), 0, -std::sin(2 * pi * side / sides));
        for (Index corner = 0; corner < 4; ++corner) {
            mesh.vertices.push_back(out * (corner % 3 == 0 ? radius - wall : radius) +
                                    DVec3(0, corner < 2 ? 0 : height, 0));
            const Index here = 4 * side;
            const Index next = 4 * ((side + 1) % sides);
            mesh.triangles.push_back({here + corner, next + corner, next + (corner + 1) % 4});
            mesh.triangles.push_back({here + corner, next + (corner + 1) % 4, here + (corner + 1) % 4});
        }
    }
    return mesh;
}

/// Unwelded, with some faces missing, some doubled and some turned over.
TriangleMesh damaged(const TriangleMesh& mesh) {
    std::mt19937 bits(1);
    TriangleMesh soup;
    for (Triangle triangle : mesh.triangles) {
        const auto fate = bits() % 50;
        if (fate % 5 == 2) std::swap(triangle[0], triangle[1]);
        for (std::size_t copy = 0; copy < (fate < 2 ? 2 * fate : 1); ++copy) {
            const auto first = static_cast<Index>(soup.vertices.size());
            for (const Index vertex : triangle) soup.vertices.push_back(mesh.vertices[vertex]);
            soup.triangles.push_back({first, first + 1, first + 2});
        }
    }
    return soup;
}

/// The cells that are `solid` of a grid with these planes, in mm.
TriangleMesh cell_surface(const std::array<std::vector<double>, 3>& planes,
                          const std::function<bool(glm::ivec3)>& solid) {
    const glm::ivec3 cells(planes[0].size() - 1, planes[1].size() - 1, planes[2].size() - 1);
    TetMesh mesh = box_tets(DVec3(cells), cells);
    for (DVec3& node : mesh.nodes) node += DVec3(cells) / 2.0;
    std::erase_if(mesh.tets, [&](const Tet& tet) {
        const auto [a, b, c, d] = mesh.corners(tet);
        return !solid(glm::ivec3((a + b + c + d) / 4.0));
    });
    for (DVec3& node : mesh.nodes) {
        for (int axis = 0; axis < 3; ++axis) node[axis] = planes[axis][std::lround(node[axis])] / 1000;
    }
    return boundary_mesh(mesh);
}

// No constant of the estimate was fitted to these bodies.
TEST_CASE("the pitch of thin and sharp-cornered bodies is within 1%, and within twice its estimate",
          "[.accuracy]") {
    const test::Workspace work;
    const auto cook = [&](const TriangleMesh& mesh, std::vector<std::string> words) {
        work.write("body.obj", test::to_obj(mesh));
        words.insert(words.begin(), {"tetconvert", "body.obj", "--material=steel"});
        work.run_ok(words);
        return must(load_asset(work / "body.tetc")).modes;
    };
    fmt::print("| Body | Above a finer solve | With that solve's own estimate | Estimate |\n");
    const auto check = [&](const std::vector<std::pair<const char*, TriangleMesh>>& forms) {
        std::optional<Modes> fine;
        for (const auto& [name, mesh] : forms) {
            const Modes found = cook(mesh, {});
            if (!fine)
                fine = cook(mesh, {"--modes=10", fmt::format("--tolerance={}", found.error_estimate / 3),
                                   "--effort=2"});
            double error = 0;
            double most_error = 0;  // if the finer solve is as far out as it says
            for (std::size_t mode = 0; mode < pitch_modes; ++mode) {
                const double gap = std::abs(found.frequencies_hz.at(mode) / fine->frequencies_hz[mode] - 1);
                error = std::max(error, gap);
                most_error = std::max(most_error, gap + fine->errors[mode]);
            }
            fmt::print("| {} | {:.2f}% | {:.2f}% | {:.2f}% |\n", name, 100 * error, 100 * most_error,
                       100 * found.error_estimate);
            CAPTURE(name);
            CHECK(most_error < 0.01);
            CHECK(most_error < 2.0 * found.error_estimate);
        }
    };
    const TriangleMesh ring = tube_surface(0.06, 0.0015, 0.004, 64);
    check({{"Ring, 120 x 4 x 1.5 mm", ring}, {"The same, as a damaged soup", damaged(ring)}});
    check({{"Tube, 400 x 25 x 2 mm", tube_surface(0.0125, 0.002, 0.4, 24)}});
    check({{"Fork, 130 mm",
            cell_surface({{{-10, -5, -2.5, 2.5, 5, 10}, {0, 40, 50, 130}, {0, 5}}}, [](glm::ivec3 at) {
                return at.y == 1 || (at.y == 0 ? at.x == 2 : at.x % 4 == 0);
            })}});
    const auto is_wall = [](glm::ivec3 at) { return at != glm::ivec3(1); };
    check({{"Open box, 200 mm, 3 mm wall",
            cell_surface({{{0, 3, 197, 200}, {0, 3, 80}, {0, 3, 137, 140}}}, is_wall)}});
    check({{"Closed box, 200 mm, 4 mm wall",
            cell_surface({{{0, 4, 196, 200}, {0, 4, 96, 100}, {0, 4, 146, 150}}}, is_wall)}});
}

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
