// Which of a file's objects are cooked, and the page on which a batch is reviewed.
#include "tools/tetconvert/import/objects.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "formats/asset.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/meshes.hpp"
#include "tests/support/workspace.hpp"
#include "tools/tetconvert/import/import.hpp"

namespace tetrachord::test {
namespace {

using Catch::Contains;

/// Tetrahedra of 0.1 m, each with its name and its place along x.
std::string named_corners(const std::vector<std::pair<std::string, double>>& objects) {
    std::string text;
    for (const auto& [name, x] : objects) {
        text += fmt::format("o {0}\nv {1} 0 0\nv {2} 0 0\nv {1} 0.1 0\nv {1} 0 0.1\n", name, x, x + 0.1);
        text += "f -4 -2 -3\nf -4 -3 -1\nf -4 -1 -2\nf -3 -2 -1\n";
    }
    return text;
}

TEST_CASE("collision proxies and coarse levels of detail are known by their names, and nothing else is") {
    using Objects = std::vector<std::pair<std::string, double>>;
    const auto [objects, fates] = GENERATE(table<Objects, std::string>({
        {{{"Cup", 0}, {"UCX_Cup_01", 1}, {"ubx_Cup", 0}, {"Hull-convcolonly.001", 2}}, "+ppp"},
        {{{"Cup", 0}, {"Cup-col", 1}, {"Hull_collision", 0}, {"Table-col", 5}}, "+pp+"},
        {{{"Table-col", 0}, {"UCX_Table", 0}}, "+p"},
        {{{"UCX_Alone", 0}}, "+"},
        {{{"Cup_LOD1", 1}, {"Cup_LOD0", 0}, {"Cup_lod2.001", 2}, {"Jug_LOD1", 4}, {"JugLOD2", 5}}, "d+d+d"},
        {{{"Cup", 0}, {"Cup_LOD1", 3}, {"Merged_LOD2", 0}}, "+dd"},
        {{{"Protocol", 0}, {"Column", 0}, {"Clod1", 0}, {"Clod2", 0}, {"Cup_colour", 0}}, "+++++"},
    }));
    const Workspace work;
    work.write("a.obj", named_corners(objects));
    std::string found;
    for (const convert::Object& object : list_objects(must(convert::read_source(work / "a.obj")), {}, {}))
        found += "+uspd"[static_cast<int>(object.fate)];
    CHECK(found == fates);
}

TEST_CASE("objects are listed, chosen, and split into assets of their own") {
    const Workspace work;
    work.write(
        "set.obj",
        named_corners({{"Cup_LOD0", 0}, {"Cup_LOD1", 0.01}, {"../Jug", 1}, {"..\\jug", 2}, {"Floor", 3}}));
    work.write("set.toml", "skip = ['Floor']\nmesh-only = true\ntets = 24");
    CHECK_THAT(
        work.run_ok({"tetconvert", "set.obj", "--list"}),
        Contains("0.1 x 0.1 x 0.1 m  left out: lower level of detail") && Contains("left out: skipped"));
    CHECK_FALSE(exists(work / "set.tetc"));

    const auto centre = [&](const char* file) {
        return must(load_asset(work / file)).facts.origin.x - 0.025;
    };
    work.run_ok({"tetconvert", "set.obj", "--select", "*LOD1"});
    CHECK(centre("set.tetc") == Approx(0.01));
    CHECK_THAT(work.run({"tetconvert", "set.obj", "--select", "cup"}).err,
               Contains("nothing to cook, as the file holds Cup_LOD0, "));

    CHECK_THAT(work.run({"tetconvert", "set.obj", "--split", "-o", "out", "-j2"}).err,
               Contains("3 cooked") && Contains("Left out as a lower level of detail: Cup_LOD1."));
    CHECK(centre("out/set_Cup_LOD0.tetc") == Approx(0).margin(1e-6));
    CHECK(centre("out/set_.._Jug.tetc") == Approx(1));
    CHECK(centre("out/set_.._jug_2.tetc") == Approx(2));
}

TEST_CASE("the log and the report give what a person needs, with the suspicious first and names as text") {
    const Workspace work;
    work.write("art/a.obj", to_obj(box_surface({0.2, 0.01, 0.02})));
    work.write("art/b<img onerror='x'>.obj", to_obj(box_surface({20, 10, 10})));
    work.write("art/b<img onerror='x'>.toml", "mesh-only = true");
    work.write("art/c.obj", "");
    std::vector<std::string> command{"tetconvert", "art",      "--modes=1", "--tolerance=0.3",
                                     "--tets=24",  "--report", "page.html"};
    const Outcome first = work.run(command);
    CHECK(first.status == 1);
    const Asset bar = must(load_asset(work / "art/a.tetc"));
    const std::string figures =
        fmt::format("0.314 kg, lowest mode {:.1f} Hz, rings {:.2f} s", bar.modes.frequencies_hz[0],
                    std::log(1000) / bar.acoustics.decay_rates[0]);
    CHECK_THAT(first.err, Contains(figures) && Contains(" kB") && !Contains("unknowns"));

    const std::string page = work.read("page.html");
    CHECK(page.find("art/c.obj") < page.find("art/b&#60;img onerror=&#39;x&#39;&#62;.obj"));
    CHECK(page.find("art/b&#60;") < page.find("art/a.obj"));
    for (const char* absent : {"<img onerror", "src=\"http", "No hit", "No picture"})
        CHECK(page.find(absent) == std::string::npos);
    for (const char* present : {"data:image/png;base64,iVBOR", "data:audio/wav;base64,UklGR"})
        CHECK(page.find(present) != std::string::npos);

    command.back() = "art/a.obj";
    CHECK(work.run(command).status != 0);
    CHECK(work.read("art/a.obj").size() < 1000);
    CHECK_THAT(work.run({"springgen", "art/a.tetc", "--modes=1", "--tolerance=0.3", "-v"}).err,
               Contains(figures) && Contains("resonators"));
}

TEST_CASE("tetview and tetplay take a folder, in which a bad asset fails alone") {
    const Workspace work;
    work.write("art/deep/a.obj", to_obj(box_surface({0.2, 0.01, 0.02})));
    work.run_ok({"tetconvert", "art", "--modes=1", "--tolerance=0.3", "--tets=24"});
    work.write("art/b.tetc", work.read("art/deep/a.tetc"));
    CHECK(nlohmann::json::parse(work.run_ok({"tetview", "art", "--json"})).at(1).at("file") ==
          "art/deep/a.tetc");
    work.write("art/bad.tetc", "damaged");
    const Outcome info = work.run({"tetview", "art", "--info"});
    CHECK(info.status == 1);
    CHECK_THAT(info.out, Contains("art/b.tetc") && Contains("art/deep/a.tetc"));
    CHECK_THAT(work.run({"tetplay", "strike", "art/", "--seconds=0.1", "-o", "hits"}).err,
               Contains("1 of its 3 assets failed"));
    CHECK(work.read("hits/deep/a.wav") == work.read("hits/b.wav"));
}

}  // namespace
}  // namespace tetrachord::test
