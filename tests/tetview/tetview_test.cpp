#include <nlohmann/json.hpp>
#include <sstream>

#include "formats/materials/materials.hpp"
#include "formats/rescaled.hpp"
#include "tests/render/pixels.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/ringing_asset.hpp"
#include "tests/support/workspace.hpp"
#include "tools/tetview/facts.hpp"
#include "tools/tetview/window/cutaway.hpp"
#include "tools/tetview/window/scope.hpp"

using namespace tetrachord;
using Catch::Contains;
using test::must;

namespace {

/// Two cubes of 0.1 m side by side, whose middle lay at (1, 2, 3) in the source.
Asset displaced_block() {
    Asset asset = test::mesh_only_asset(test::box_tets({0.2, 0.1, 0.1}, {2, 1, 1}));
    asset.facts.origin = {1, 2, 3};
    return asset;
}

/// Holds bar.tetc, really cooked.
const test::Workspace& cooked_bar() {
    static const test::Workspace work;
    if (!exists(work / "bar.tetc")) {
        work.write("bar.obj", test::to_obj(test::box_surface({0.2, 0.01, 0.03})));
        work.run_ok({"tetconvert", "bar.obj", "--modes", "4", "--tets", "100"});
    }
    return work;
}

/// The lines of numbers that follow a marker, whether commas or spaces part them.
std::vector<std::vector<double>> rows_after(std::string text, const std::string& marker) {
    text.erase(0, text.find('\n', text.find(marker)) + 1);
    std::ranges::replace(text, ',', ' ');
    std::vector<std::vector<double>> rows;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
        std::istringstream words(line);
        std::vector<double> row(std::istream_iterator<double>(words), {});
        if (row.empty()) break;
        rows.push_back(row);
    }
    return rows;
}

DVec3 point_from(const std::vector<double>& row) {
    return {row.end()[-3], row.end()[-2], row.end()[-1]};
}

/// `first` is the place of the first node in each element's row.
void check_block(const std::vector<std::vector<double>>& nodes,
                 const std::vector<std::vector<double>>& elements, std::size_t first, Index numbered_from) {
    TetMesh mesh;
    for (const std::vector<double>& row : nodes) mesh.nodes.push_back(point_from(row));
    for (const std::vector<double>& row : elements) {
        Tet& tet = mesh.tets.emplace_back();
        for (std::size_t i = 0; i < 4; ++i) tet[i] = static_cast<Index>(row.at(first + i)) - numbered_from;
    }
    REQUIRE(mesh.tets.size() == 12);
    CHECK(moments(mesh).volume == Approx(0.002));
    CHECK(distance(moments(mesh).centre, DVec3(1, 2, 3)) < 1e-9);
}

}  // namespace

TEST_CASE("--json and --info give an asset's facts, with or without its modes and its solid") {
    const test::Workspace work;
    Asset asset = displaced_block();
    asset.facts.source_name = "a \"block\"\xFF.obj";
    asset.facts.repairs = {"Capped 1 hole."};
    if (GENERATE(false, true)) asset.solid = {};
    must(save_asset(work / "block.tetc", asset));

    const auto json = nlohmann::json::parse(work.run_ok({"tetview", "block.tetc", "--json"}));
    CHECK(json["volume_m3"].get<double>() == Approx(0.002));
    CHECK(json["area_m2"].get<double>() == Approx(0.1));
    CHECK(json["mass_kg"].get<double>() == Approx(0.002 * asset.material.density));
    CHECK(json["solid"]["tets"].get<int>() == 12);
    CHECK(json["lattice"]["min_dihedral_deg"].get<double>() == Approx(45));
    CHECK(json["repairs"][0].get<std::string>() == "Capped 1 hole.");
    CHECK(json["modes"].empty());
    CHECK_THAT(work.run_ok({"tetview", "block.tetc", "--info"}), Contains("200 mm x 100 mm x 100 mm") &&
                                                                     Contains("Capped 1 hole.") &&
                                                                     Contains("run springgen"));

    must(save_asset(work / "bar.tetc", test::ringing_asset({440, 1000})));
    const auto modes = nlohmann::json::parse(work.run_ok({"tetview", "bar.tetc", "--json"}))["modes"];
    CHECK(modes[1]["frequency_hz"].get<double>() == 1000);
    CHECK(modes[1]["t60_s"].get<double>() == Approx(t60_times_decay / test::plain_steel().decay_rate(1000)));
}

TEST_CASE("quantities and notes are written as people say them") {
    CHECK(view::with_unit(999.6, "Hz") == "1 kHz");
    CHECK(view::with_unit(0.0312, "s") == "31.2 ms");
    CHECK(view::note_name(440) == "A4 +0");
    CHECK(view::note_name(256) == "C4 -38");
}

TEST_CASE("each export holds the solid, where its source was") {
    const test::Workspace work;
    must(save_asset(work / "block.tetc", displaced_block()));
    const auto exported = [&](const std::string& name) {
        work.run_ok({"tetview", "block.tetc", "--export", name});
        return work.read(name);
    };
    const auto without_count = [](std::vector<std::vector<double>> rows) {
        CHECK(rows.front().front() == rows.size() - 1);
        rows.erase(rows.begin());
        return rows;
    };
    const std::string msh = exported("block.MSH");
    check_block(without_count(rows_after(msh, "$Nodes")), without_count(rows_after(msh, "$Elements")), 5, 1);
    const std::string vtu = exported("block.vtu");
    check_block(rows_after(vtu, "NumberOfComponents"), rows_after(vtu, "connectivity"), 0, 0);
    const std::string obj = exported("block.obj");
    CHECK(std::ranges::count(obj, 'f') == 20);

    const std::string inp = exported("block.inp");
    const auto nodes = rows_after(inp, "*NODE");
    const auto elements = rows_after(inp, "TYPE=C3D10");
    check_block(nodes, elements, 1, 1);
    for (const std::vector<double>& element : elements) {
        const auto node = [&](int number) {
            return point_from(nodes.at(static_cast<std::size_t>(element.at(number)) - 1));
        };
        // CalculiX's order of the middle nodes.
        for (int middle = 5; const auto& [a, b] : {std::pair{1, 2}, {2, 3}, {3, 1}, {1, 4}, {2, 4}, {3, 4}}) {
            CHECK(distance(node(middle++), (node(a) + node(b)) / 2.0) < 1e-9);
        }
    }
}

TEST_CASE("tetview names what is wrong, and writes nothing") {
    const test::Workspace work;
    Asset stripped = displaced_block();
    stripped.solid = {};
    must(save_asset(work / "stripped.tetc", stripped));
    must(save_asset(work / "bar.tetc", test::ringing_asset({440})));
    work.write("cut.tetc", work.read("bar.tetc").substr(0, 300));
    work.write("empty/notes.txt", "");
    const auto fails = [&](std::vector<std::string> words, int status, const std::string& message) {
        words.insert(words.begin(), "tetview");
        const Outcome outcome = work.run(words);
        CHECK(outcome.status == status);
        CHECK_THAT(outcome.err, Contains(message));
        CHECK(outcome.out.empty());
    };
    fails({"missing.tetc", "--json"}, 1, "missing.tetc");
    fails({"cut.tetc"}, 1, "cut.tetc");
    fails({"empty"}, 1, "no .tetc files");
    fails({"stripped.tetc", "--export", "out.msh"}, 1, "stripped of its solid");
    fails({"bar.tetc", "--export", "out.stl"}, 2, ".vtu");
    fails({"bar.tetc", "--screenshot", "out.png", "--show", "latice"}, 2, "Did you mean 'lattice'");
    fails({"bar.tetc", "--screenshot", "out.png", "--show", "mode:0"}, 2, "the lowest mode is 1");
    fails({"bar.tetc", "--screenshot", "out.png", "--show", "mode:2"}, 1, "no mode 2");
    fails({"bar.tetc", "--screenshot", "out.png", "--cut", "z:2"}, 2, "names no plane");
    fails({"stripped.tetc", "--screenshot", "out.png", "--show", "springs"}, 1, "Run springgen");
    CHECK_FALSE(exists(work / "out.msh"));
    CHECK_FALSE(exists(work / "out.png"));
}

TEST_CASE("a cutaway is the closed surface of the tets that it keeps") {
    const TetMesh mesh = test::box_tets({4, 2, 2}, {4, 2, 2});
    const Appearance faces = view::Cutaway(mesh).faces({-1, 0, 0, 1}, true);
    double volume = 0;
    for (const Triangle& t : faces.triangles) {
        volume +=
            signed_volume({DVec3(0), faces.positions[t[0]], faces.positions[t[1]], faces.positions[t[2]]});
    }
    CHECK(volume == Approx(12));
    CHECK(faces.triangles.size() == 2 * (4 * 6 + 2 * 4));
}

TEST_CASE("a cut is capped with the solid's own section") {
    const Asset block = test::mesh_only_asset(test::box_tets({4, 2, 3}, {4, 2, 2}));
    const Appearance cap = view::cap_of(block, {-1, 0, 0, GENERATE(0.3F, 1.0F)});
    Vec3 area(0);
    for (const Triangle& t : cap.triangles)
        area += cross(cap.positions[t[1]] - cap.positions[t[0]], cap.positions[t[2]] - cap.positions[t[0]]) /
                2.0F;
    CHECK(area.x == Approx(6));
}

TEST_CASE("the spectrogram puts a tone at its pitch and level, and passes over silence") {
    std::vector<float> tone(4800);
    for (std::size_t i = 0; i < tone.size(); ++i) tone[i] = 0.1F * std::sin(2 * pi * 3000 * i / 48000);
    view::Scope scope(48000);
    scope.add(std::vector<float>(48000));
    CHECK(scope.columns().empty());
    scope.add(tone);
    const auto& levels = scope.columns().back().levels_db;
    CHECK(std::ranges::max(levels) == Approx(-20).margin(0.1));
    CHECK(std::ranges::max_element(levels) - levels.begin() ==
          Approx(view::frequency_share(3000) * levels.size()).margin(1));
}

TEST_CASE("an export replaces an earlier one, but not the asset's source") {
    const test::Workspace& work = cooked_bar();
    const std::string source = work.read("bar.obj");
    const Outcome refused = work.run({"tetview", "bar.tetc", "--export", "bar.obj"});
    CHECK(refused.status == 1);
    CHECK_THAT(refused.err, Catch::Contains("its source"));
    CHECK(work.read("bar.obj") == source);
    for (int time = 0; time < 2; ++time) work.run_ok({"tetview", "bar.tetc", "--export", "exports/bar.obj"});
}

TEST_CASE("the exact cook of another material and size bears the preview out") {
    const test::Workspace& work = cooked_bar();
    const Material glass = must(MaterialLibrary().find("glass"));
    const Asset preview = rescaled(must(load_asset(work / "bar.tetc")), glass, 0.3);
    must(validate(preview));
    work.run_ok({"springgen", "bar.tetc", "--material", "glass", "--size", "0.3", "--modes", "4", "-o",
                 "exact.tetc"});
    const Asset exact = must(load_asset(work / "exact.tetc"));
    CHECK(preview.mass() == Approx(exact.mass()));
    CHECK(preview.collision.grid.cell == Approx(exact.collision.grid.cell));
    // Bending hardly feels Poisson's ratio, which the preview leaves out.
    CHECK(preview.modes.frequencies_hz[0] == Approx(exact.modes.frequencies_hz[0]).epsilon(0.01));
    CHECK(preview.springs.frequencies_hz[0] == Approx(exact.springs.frequencies_hz[0]).epsilon(0.03));
    CHECK(preview.acoustics.decay_rates[0] == Approx(exact.acoustics.decay_rates[0]).epsilon(0.1));
    CHECK(preview.acoustics.pattern_scales[0] == Approx(exact.acoustics.pattern_scales[0]).epsilon(0.3));
}

TEST_CASE("every view has a screenshot of its own, with no display") {
    const test::Workspace& work = cooked_bar();
    std::vector<render::Image> seen;
    for (const std::string view : {"surface", "solid", "lattice", "springs", "particles", "repairs", "mode:1",
                                   "mode:2", "radiation:1"}) {
        work.run_ok({"env", "-u", "DISPLAY", test::program_path("tetview").string(), "bar.tetc",
                     "--screenshot", "view.png", "--show", view, "--no-panels", "--width", "320", "--height",
                     "240"});
        const render::Image image = must(render::load_image(work / "view.png"));
        CHECK(image.size == render::Size(320, 240));
        INFO(view);
        for (const render::Image& other : seen) CHECK(test::difference(image, other) > 0.005);
        seen.push_back(image);
    }
}
