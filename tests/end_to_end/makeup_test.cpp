// Walls and parts through the real programs.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "tests/support/catch.hpp"
#include "tests/support/meshes.hpp"
#include "tests/support/workspace.hpp"

namespace tetrachord::test {
namespace {

using Catch::Contains;

/// A bar of 8 mm square section, along x.
std::string named_bar(const std::string& name, double from, double to) {
    const TriangleMesh box = box_surface({to - from, 0.008, 0.008});
    std::string text = "o " + name + "\n";
    for (const DVec3& v : box.vertices) text += fmt::format("v {} {} {}\n", v.x + (from + to) / 2, v.y, v.z);
    for (const auto& [a, b, c] : box.triangles)
        text += fmt::format("f -{} -{} -{}\n", box.vertices.size() - a, box.vertices.size() - b,
                            box.vertices.size() - c);
    return text;
}

/// The two have one speed of sound, and the first has four times the impedance.
constexpr const char* two_materials = R"(
[hard]
density = 8000
young = 2e11
poisson = 0
loss = 0.001
[light]
density = 2000
young = 5e10
poisson = 0
loss = 0.02
)";

class Shop : public Workspace {
public:
    Shop() {
        write("own.toml", two_materials);
        write("tool.obj", named_bar("blade", 0, 0.1) + named_bar("grip", 0.09, 0.2));
        write("box.obj", to_obj(box_surface({0.2, 0.15, 0.1})));
    }

    Outcome cook(std::vector<std::string> words) const {
        words.insert(words.begin(), {"tetconvert", "--tets=60", "--materials=own.toml", "-o", "made.tetc"});
        return run(words);
    }

    [[nodiscard]] Asset made() const { return must(load_asset(*this / "made.tetc")); }
};

}  // namespace

TEST_CASE("two materials set the mass, the pitch, and each mode's damping by its strain energy") {
    const Shop shop;
    REQUIRE(shop.cook({"tool.obj", "--material=hard", "--part=gr*=light", "--modes=14", "--tolerance=0.05"})
                .succeeded());
    const Asset asset = shop.made();
    const double blade_kg = 8000 * 0.1 * 64e-6;  // the stiffer has the overlap
    CHECK(asset.mass() == Approx(1.25 * blade_kg).epsilon(0.002));
    CHECK(asset.facts.origin.x == Approx((0.05 + 0.15 / 4) / 1.25).epsilon(0.002));
    const double own_and_offset =
        square(0.1) / 12 * 1.25 + square(0.02) + square(0.08) / 4 + 64e-6 / 12 * 1.25;
    CHECK(asset.facts.inertia[1][1] * asset.material.density ==
          Approx(blade_kg * own_and_offset).epsilon(0.005));

    // The lowest stretching mode has a node at the joint, where the force is shared: the light half moves
    // four times as far, and so holds four fifths of the energy.
    const std::vector<double>& hz = asset.modes.frequencies_hz;
    const std::size_t mode =
        std::ranges::min_element(hz, {}, [](double f) { return std::abs(f - 12500); }) - hz.begin();
    CHECK(hz[mode] == Approx(5000 / 0.4).epsilon(0.002));
    CHECK(material_decay_rate(asset, mode) == Approx(pi * 12500 * (0.2 * 0.001 + 0.8 * 0.02)).epsilon(0.01));
    CHECK(asset.acoustics.decay_rates[mode] == Approx(material_decay_rate(asset, mode)).epsilon(0.02));
    for (std::size_t vertex = 0; vertex < asset.surface.positions.size(); vertex += 50) {
        const double x = asset.surface.positions[vertex].x + asset.facts.origin.x;
        if (std::abs(x - 0.1) > 0.001) CHECK(material_at(asset, vertex).name == (x < 0.1 ? "hard" : "light"));
    }

    // A later cook keeps the part, and gives its material to the rest.
    shop.run_ok({"springgen", "made.tetc", "--density=2000", "--modes=2", "--tolerance=0.2", "--strip"});
    const auto facts = nlohmann::json::parse(shop.run_ok({"tetview", "made.tetc", "--json"}));
    CHECK(facts["centre_of_mass_m"][0].get<double>() == Approx(0.1).epsilon(0.002));
    CHECK(facts["parts"][1]["name"] == "gr*");
    CHECK(facts["parts"][1]["material"] == "light");
    CHECK(facts["parts"][1]["mass_kg"].get<double>() == Approx(blade_kg / 4).epsilon(0.002));
}

TEST_CASE("parts and walls are settings too, and a change to a part's material is noticed") {
    const Shop shop;
    shop.write("tool.toml", "[parts]\ngrip = \"light\"\n");
    REQUIRE(shop.cook({"tool.obj", "--mesh-only"}).succeeded());
    CHECK(shop.made().parts.list.size() == 2);
    CHECK_THAT(shop.cook({"tool.obj", "--mesh-only", "--json"}).out, Contains("up-to-date"));
    shop.write("own.toml", std::string(two_materials) + "alpha = 1\n");
    CHECK_THAT(shop.cook({"tool.obj", "--mesh-only", "--json"}).out, Contains("\"cooked\""));

    shop.write("box.toml", "mass = 1\n");
    REQUIRE(shop.cook({"box.obj", "--mesh-only", "--wall=0.003"}).succeeded());
    shop.run_ok({"springgen", "made.tetc", "--size=0.4", "--modes=1", "--effort=0.01"});
    CHECK(nlohmann::json::parse(shop.run_ok({"tetview", "made.tetc", "--json"}))["wall_m"].get<double>() ==
          Approx(0.006));
}

TEST_CASE("a wall, a mass or a part that cannot be is refused with its cause") {
    const Shop shop;
    const auto complaint = [&](std::vector<std::string> words) {
        words.emplace_back("--mesh-only");
        return shop.cook(words).err;
    };
    CHECK_THAT(complaint({"box.obj", "--mass=30"}), Contains("box.obj") && Contains("23.55 kg"));
    CHECK_THAT(complaint({"box.obj", "--wall=1e-7"}), Contains("too thin"));
    CHECK_THAT(complaint({"box.obj", "--wall=0.002", "--mass=1"}), Contains("excludes"));
    CHECK_THAT(complaint({"box.obj", "--thickness=0.002"}), Contains("--thickness does nothing"));
    CHECK_THAT(complaint({"tool.obj", "--part=hilt=wood"}), Contains("'hilt'") && Contains("--list"));
    CHECK_THAT(complaint({"tool.obj", "--part=grip=wod"}), Contains("wood"));
    CHECK_THAT(complaint({"tool.obj", "--part=grip"}), Contains("handle=wood"));
}

TEST_CASE("in a scene, a body with a wall has its true mass and rests on its drawn shape") {
    const Shop shop;
    shop.write("slab.obj", to_obj(box_surface({0.3, 0.03, 0.3})));
    shop.write("scene.lua", R"(
        ground { sound = "none" }
        local keys = { modes = 1, tolerance = 0.5, tets = 30 }
        local function add(own) for key, value in pairs(keys) do own[key] = value end return body(own) end
        local slab = add { mesh = "slab.obj", wall = 0.003, origin = { 0, 0.016, 0 } }
        local tin = add { shape = "box", size = 0.1, mass = 2, position = { 0, 0.082, 0 }, sound = "none" }
        at(0.4, function() print(string.format("%.1f %.1f %.3f", slab.mass, tin.mass, tin.position.y)) end))");
    const Outcome outcome =
        shop.run({"tetplay", "scene.lua", "--seconds=0.5", "--wav=out.wav", "--cache=cache"});
    CHECK_THAT(outcome.out + outcome.err, Contains("2.1 2.0 0.080"));
}

}  // namespace tetrachord::test
