// Names that would mean something to a shell, a parser of flags, JSON, TOML or a format string.
#include <nlohmann/json.hpp>
#include <set>

#include "tests/support/catch.hpp"
#include "tests/support/meshes.hpp"
#include "tests/support/workspace.hpp"

namespace tetrachord::test {
namespace {

const std::string awkward =
    "--o='a' \"b\" $(mkdir ran);`mkdir ran` {0} %s <&> \u9418 \u043A\u043E\u043B \u062C\u0631\u0633";

std::set<std::string> names_in(const Path& folder) {
    std::set<std::string> names;
    for (const Path& file : std::filesystem::directory_iterator(folder))
        names.insert(file.filename().string());
    return names;
}

TEST_CASE("a file's name stays text through the cooks, their JSON and the exports") {
    const Workspace work;
    const std::string name = awkward + " \\ \nv 9 9 9";
    work.write(name + ".obj", to_obj(box_surface({0.2, 0.02, 0.01})));
    const auto report = nlohmann::json::parse(
        work.run_ok({"tetconvert", "--json", "--mesh-only", "--tets=24", "--", name + ".obj"}));
    CHECK(report["input"] == name + ".obj");
    CHECK(report["output"] == name + ".tetc");
    CHECK(nlohmann::json::parse(work.run_ok({"springgen", "--json", "--modes=1", "--tolerance=0.3", "--",
                                             name + ".tetc"}))["status"] == "cooked");
    CHECK(nlohmann::json::parse(work.run_ok({"tetview", "--json", "--", name + ".tetc"}))["source"] ==
          name + ".obj");

    Asset plain = must(load_asset(work / (name + ".tetc")));
    plain.facts.source_name = "plain.obj";
    must(save_asset(work / "plain.tetc", plain));
    for (const char* extension : {".msh", ".vtu", ".inp", ".obj"}) {
        const std::string exported = name + extension;
        const std::string twin = std::string("plain") + extension;
        work.run_ok({"tetview", "--export=out/" + exported, "--", name + ".tetc"});
        work.run_ok({"tetview", "--export=out/" + twin, "plain.tetc"});
        CHECK((work.read("out/" + exported) == work.read("out/" + twin)));
    }
    work.run_ok({"tetplay", "strike", "--variations=1", "--output=" + name, "--", name + ".tetc"});
    CHECK(names_in(work / name).size() == 1);
    CHECK(names_in(work / ".") ==
          std::set<std::string>{name, name + ".obj", name + ".tetc", "out", "plain.tetc"});
}

TEST_CASE("a name that is not UTF-8 still cooks, and leaves the JSON valid") {
    const Workspace work;
    work.write("caf\xE9.obj", to_obj(box_surface({0.2, 0.02, 0.01})));
    CHECK(nlohmann::json::parse(work.run_ok(
              {"tetconvert", "--json", "--mesh-only", "--tets=24", "."}))["input"] == "./caf\uFFFD.obj");
    CHECK(nlohmann::json::parse(work.run_ok({"tetview", "--json", "caf\xE9.tetc"}))["source"] ==
          "caf\uFFFD.obj");
}

TEST_CASE(
    "the names of a scene, a mesh, a material and bodies stay text in the cook, the statistics and the "
    "stems") {
    const Workspace work;
    work.write(awkward + ".obj", to_obj(box_surface({0.2, 0.01, 0.02})));
    work.write(awkward + ".lua", "local name = [[" + awkward + R"(]]
        ground { sound = 'none' }
        for i, own in ipairs { name, '../up', '/root', 'a\\b', 'Twin', 'twin' } do
            body { name = own, mesh = name .. '.obj', material = { base = 'steel', name = name .. '\\]' },
                   modes = 1, tolerance = 0.3, tets = 24, position = { 0, 0.01, i / 10 } }
        end)");
    work.run_ok({"tetplay", "--cache=cache", "--seconds=0.2", "--stems=out/" + awkward,
                 "--stats=out/stats.json", "--", awkward + ".lua"});

    const auto stats = nlohmann::json::parse(work.read("out/stats.json"));
    std::set<std::string> struck;
    for (const auto& impact : stats["impacts"]) struck.insert(impact["a"].get<std::string>());
    CHECK(struck == std::set<std::string>{awkward, "../up", "/root", "a\\b", "Twin", "twin"});
    CHECK(stats["bodies"].contains(awkward));

    const std::set<std::string> stems = names_in(work / "out" / awkward);
    CHECK(std::ranges::count_if(stems, [](const std::string& stem) { return !stem.starts_with("ground"); }) ==
          6);
    CHECK(std::ranges::count_if(
              stems, [](const std::string& stem) { return stem.ends_with("\u062C\u0631\u0633.wav"); }) == 1);
    CHECK(names_in(work / "out").size() == 2);
    const std::set<std::string> cached = names_in(work / "cache");
    const auto asset =
        std::ranges::find_if(cached, [](const std::string& name) { return name.ends_with(".tetc"); });
    REQUIRE(asset != cached.end());
    CHECK(must(load_asset(work / "cache" / *asset)).material.name == awkward + "\\]");
    CHECK(names_in(work / ".") == std::set<std::string>{awkward + ".lua", awkward + ".obj", "cache", "out"});
}

TEST_CASE("a video's name stays text for ffmpeg") {
    const Workspace work;
    work.write("blank.lua", "caption 'nothing'");
    const std::string name = awkward + " a:b %03d.mp4";
    work.run_ok({"tetplay", "blank.lua", "--seconds=0.05", "--width=16", "--height=16", "--video=" + name});
    CHECK(work.read(name).substr(4, 4) == "ftyp");
    CHECK(names_in(work / ".") == std::set<std::string>{name, "blank.lua"});
}

}  // namespace
}  // namespace tetrachord::test
