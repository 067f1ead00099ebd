#include <nlohmann/json.hpp>

#include "formats/os/depfile.hpp"
#include "tests/support/catch.hpp"
#include "tests/tetconvert/shapes.hpp"

using namespace tetrachord;
using namespace tetrachord::test;
using Catch::Contains;

namespace {

const std::string brick = to_obj(box_surface({0.1, 0.2, 0.3}));

Outcome mesh_only(const Workspace& work, std::vector<std::string> words) {
    words.insert(words.begin(), {"tetconvert", "--mesh-only", "--tets", "100", "--json"});
    return work.run(words);
}

/// The status of each input, from the lines of JSON.
std::string statuses(const Outcome& outcome) {
    std::istringstream lines(outcome.out);
    std::string all;
    for (std::string line; std::getline(lines, line);) {
        const auto json = nlohmann::json::parse(line);
        all += (all.empty() ? "" : " ") + json.at("status").get<std::string>();
        CHECK(json.at("error").is_null() == (json.at("status") != "failed"));
        CHECK(json.at("warnings").is_array());
    }
    return all;
}

/// Runs a shell script in which $0 is tetconvert.
Outcome run_script(const Workspace& work, const std::string& script) {
    return work.run({"sh", "-c", script, program_path("tetconvert").string()});
}

std::ptrdiff_t files_in(const Path& folder) {
    return std::distance(std::filesystem::directory_iterator(folder), {});
}

}  // namespace

TEST_CASE("a folder is mirrored, and a bad file fails alone") {
    const Workspace work;
    work.write("art/a.obj", brick);
    work.write("art/bad.ply", "ply\nformat ascii 1.0\n");
    work.write("art/deep/er/C.OBJ", brick);
    work.write("art/notes.txt", "not a mesh");
    work.write("art/.hidden/d.obj", brick);
    std::filesystem::create_directory_symlink(work / "art", work / "art/deep/loop");
    const Outcome outcome = mesh_only(work, {"art", "gone.obj", "-o", "out", "-j", "3"});
    CHECK(outcome.status == 1);
    CHECK(statuses(outcome) == "cooked failed cooked failed");
    CHECK_THAT(outcome.err, Contains("art/bad.ply: the file is truncated") &&
                                Contains("2 cooked, 0 up to date, 2 failed") && !Contains("\r"));
    CHECK(must(load_asset(work / "out/deep/er/C.tetc")).facts.source_name == "C.OBJ");
    CHECK(files_in(work / "out") == 2);
}

TEST_CASE("two inputs that would write one output are refused") {
    const Workspace work;
    for (const char* name : {"a/cup.obj", "b/cup.obj", "b/jug.obj"}) work.write(name, brick);
    const Outcome outcome = mesh_only(work, {"a", "b", "./b/jug.obj", "-o", "out"});
    CHECK(statuses(outcome) == "failed failed cooked");
    CHECK_THAT(outcome.err, Contains("a/cup.obj: it and b/cup.obj would both write out/cup.tetc"));
    CHECK(files_in(work / "out") == 1);
}

TEST_CASE("wrong usage has the status 2") {
    const Workspace work;
    work.write("art/a.obj", brick);
    for (const std::vector<std::string>& words :
         std::vector<std::vector<std::string>>{{},
                                               {"art", "-o", "one.tetc"},
                                               {"art", "--size", "nan"},
                                               {"art", "--units", "yd"},
                                               {"art", "--size", "1", "--units", "mm"}}) {
        CHECK(mesh_only(work, words).status == 2);
    }
}

TEST_CASE("an asset is cooked again only when what it was made from changes") {
    const Workspace work;
    const std::string painted = "mtllib a.mtl\nusemtl paint\n" + brick;
    const auto cook = [&](const std::vector<std::string>& words) { return statuses(mesh_only(work, words)); };
    work.write("a.obj", painted);
    CHECK(cook({"a.obj"}) == "cooked");
    work.write("a.obj", painted);
    CHECK(cook({"a.obj"}) == "up-to-date");
    CHECK(cook({"a.obj", "--force"}) == "cooked");
    work.write("a.mtl", "newmtl paint\nKd 1 0 0\n");
    CHECK(cook({"a.obj"}) == "cooked");
    work.write("a.obj", painted + "# edited\n");
    CHECK(cook({"a.obj"}) == "cooked");
    work.write("a.tetc", work.read("a.tetc").substr(0, 500));
    CHECK(cook({"a.obj"}) == "cooked");
    CHECK(cook({"a.obj", "--density", "900"}) == "cooked");
    CHECK(cook({"a.obj", "--density", "900", "--size", "1"}) == "cooked");
}

TEST_CASE("settings come from the folders, then the mesh's own file, then the command line") {
    const Workspace work;
    for (const char* name : {"art/a.obj", "art/glass/b.obj", "art/glass/c.obj"}) work.write(name, brick);
    work.write(
        "art/tetconvert.toml",
        "\xEF\xBB\xBFmaterials = 'own.toml'\r\nmaterial = 'mine'\r\nunits = 'cm'\r\ndensity = 500\r\n");
    work.write("art/own.toml", "[mine]\nbase = 'steel'\n");
    work.write("art/glass/tetconvert.toml", "material = 'glass'\n");
    work.write("art/glass/c.toml", "size = 0.6\npoisson = 0.1\ngrain = [1, 0, 0]\nstrip = false\n");
    CHECK(statuses(mesh_only(work, {"art", "--poisson", "0.2"})) == "cooked cooked cooked");
    const Asset a = must(load_asset(work / "art/a.tetc"));
    const Asset b = must(load_asset(work / "art/glass/b.tetc"));
    const Asset c = must(load_asset(work / "art/glass/c.tetc"));
    CHECK(std::tie(a.material.name, a.material.density, a.facts.scale) == std::tuple("mine", 500, 0.01));
    CHECK(std::tie(b.material.name, b.facts.scale) == std::tuple("glass", 0.01));
    CHECK(b.material.density > 2000);
    CHECK(c.facts.scale == Approx(2));
    CHECK(c.material.poisson == 0.2);

    work.write("art/a.obj.toml", "\nthicknes = 0.002\n");
    CHECK_THAT(mesh_only(work, {"art/a.obj"}).err,
               Contains("a.obj.toml:2") && Contains("Did you mean 'thickness'?"));
    work.write("art/a.obj.toml", "material = ''\n");
    CHECK_THAT(mesh_only(work, {"art/a.obj"}).err, Contains("a.obj.toml:1: 'material' is empty"));
    work.write("art/a.obj.toml", "size = -1\n");
    CHECK_THAT(mesh_only(work, {"art/a.obj"}).err,
               Contains("a.obj.toml") && Contains("'-1' is not a number from"));
}

TEST_CASE("the depfile lists what each cook read, and no other's files") {
    const Workspace work;
    work.write("a $1#.obj", "mtllib a:.mtl\nusemtl paint\n" + brick);
    work.write("a:.mtl", "newmtl paint\nmap_Kd missing.png\n");
    work.write("b.obj", brick);
    work.write("b.toml", "materials = 'own.toml'");
    work.write("own.toml", "");
    for (const char* status : {"cooked cooked", "up-to-date up-to-date"}) {
        CHECK(statuses(mesh_only(work, {"a $1#.obj", "b.obj", "-j", "2", "--depfile", "all.d"})) == status);
        CHECK(work.read("all.d") == R"(a\ $$1\#.tetc: a\ $$1\#.obj a\:.mtl
a\ $$1\#.obj:
a\:.mtl:
b.tetc: b.obj b.toml own.toml
b.obj:
b.toml:
own.toml:
)");
    }
    CHECK(mesh_only(work, {"b.obj", "--depfile", "own.toml"}).status != 0);
    CHECK(work.read("own.toml").empty());

    const std::vector<Path> awkward{"a\\ b", "ends\\", "two\nlines", "$(newline)", "a;b=c|d%e\t", "\\$x\\\n"};
    CHECK(depfile_inputs(depfile_rule("100%: x", awkward)) == awkward);
}

TEST_CASE("a size that suggests the wrong unit gets a warning") {
    const Workspace work;
    work.write("cup.obj", to_obj(box_surface({200, 300, 200})));
    CHECK_THAT(mesh_only(work, {"cup.obj"}).out,
               Contains("300 m") && Contains("--units") && Contains("--size"));
    CHECK_THAT(mesh_only(work, {"cup.obj", "--units", "mm", "--interior", "solid"}).out,
               Contains(R"("warnings":[])"));
    CHECK(must(load_asset(work / "cup.tetc")).facts.volume == Approx(0.012));
}

TEST_CASE("the same input gives the same bytes at any -j and from any folder") {
    const Workspace work;
    work.write("art/clean.obj", to_obj(torus_surface(0.08, 0.02)));
    work.write("art/crossed.obj", to_obj(together({bowl_surface(0.1, 0), box_surface({0.3, 0.05, 0.05})})));
    run_script(work, R"("$0" --mesh-only art -o one -j 1; cd art; "$0" --mesh-only "$PWD" -o ../two -j 4)");
    for (const char* name : {"clean.tetc", "crossed.tetc"})
        CHECK((work.read(Path("one") / name) == work.read(Path("two") / name)));
}

TEST_CASE("a failed write or a signal leaves the old asset, and nothing else") {
    const Workspace work;
    work.write("a.obj", brick);
    work.write("out/a.tetc", "the old asset");
    SECTION("no room") {
        const Outcome outcome = run_script(work, R"(ulimit -f 16; "$0" --mesh-only a.obj -o out)");
        CHECK(outcome.status == 1);
        CHECK_THAT(outcome.err, Contains("out/a.tetc: cannot be written"));
    }
    SECTION("a signal while TetGen runs") {
        const std::string signal = GENERATE("TERM", "KILL");
        work.write("bin/tetgen", "#!/bin/sh\necho $$ > \"$HERE/child\"\nexec sleep 60\n");
        const Outcome outcome = run_script(work, R"(
            chmod +x bin/tetgen; mkdir tmp
            HERE=$PWD TMPDIR=$PWD/tmp PATH=$PWD/bin:$PATH "$0" --mesh-only a.obj -o out &
            for i in $(seq 600); do [ -s child ] || sleep 0.05; done
            kill -)" + signal + R"( $!; wait $!; echo $?
            alive() { grep -qs ') [RS]' "/proc/$(cat child)/stat"; }
            for i in $(seq 100); do ! alive || sleep 0.05; done
            ! alive || echo orphan)");
        CHECK(outcome.out == (signal == "TERM" ? "143\n" : "137\n"));
    }
    CHECK(work.read("out/a.tetc") == "the old asset");
    CHECK(files_in(work / "out") == 1);
}

TEST_CASE("a bar of two overlapping boxes rings as beam theory says") {
    const Workspace work;
    const TriangleMesh half = box_surface({0.2, 0.006, 0.012});
    work.write("bar.obj", to_obj(together({half, moved(half, {0.1, 0, 0})})));
    work.run_ok(
        {"tetconvert", "bar.obj", "--young", "7e10", "--density", "2700", "--modes", "2", "--tets", "200"});
    const double beam_hz = 22.373 / (2 * pi * square(0.3)) * 0.006 * std::sqrt(7e10 / 2700 / 12);
    CHECK(must(load_asset(work / "bar.tetc")).modes.frequencies_hz.at(0) == Approx(beam_hz).epsilon(0.012));
}

#if TETRACHORD_ASSIMP
TEST_CASE("glTF nodes place their meshes, and a broken scene fails alone") {
    const Workspace work;
    const TriangleMesh cube = unwelded(box_surface(DVec3(0.1)));
    const std::vector<Vec3> points(cube.vertices.begin(), cube.vertices.end());
    work.write("art/cube.bin", {reinterpret_cast<const char*>(points.data()), 36 * sizeof(Vec3)});
    work.write("art/pair.gltf", R"({
        "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
        "nodes": [{"scale": [2, 1, 1], "children": [1, 2]}, {"mesh": 0},
                  {"mesh": 0, "translation": [0.3, 0, 0], "scale": [-1, 3, 1]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 36, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 432}], "buffers": [{"uri": "cube.bin", "byteLength": 432}]})");
    work.write("art/torn.fbx", "Kaydara FBX Binary  " + std::string(100, '\xFF'));
    const Outcome outcome = mesh_only(work, {"art"});
    CHECK(statuses(outcome) == "cooked failed");
    CHECK_THAT(outcome.err, Contains("torn.fbx: it cannot be imported") && !Contains("right way"));
    const Facts facts = must(load_asset(work / "art/pair.tetc")).facts;
    CHECK(facts.volume == Approx(0.008).epsilon(1e-4));
    CHECK(facts.origin.x == Approx(0.45).epsilon(1e-4));
}

/// A tetrahedron with legs of 1, 2 and 3 along the axes, in a file whose Z is up and whose unit is a metre.
constexpr std::string_view z_up_fbx = R"(; FBX 7.4.0 project file
FBXHeaderExtension: {
    FBXVersion: 7400
}
GlobalSettings: {
    Properties70: {
        P: "UpAxis", "int", "Integer", "",2
        P: "FrontAxis", "int", "Integer", "",1
        P: "FrontAxisSign", "int", "Integer", "",-1
        P: "UnitScaleFactor", "double", "Number", "",100
    }
}
Objects: {
    Geometry: 1, "Geometry::corner", "Mesh" {
        Vertices: *12 {
            a: 0,0,0,1,0,0,0,2,0,0,0,3
        }
        PolygonVertexIndex: *12 {
            a: 0,2,-2,0,1,-4,0,3,-3,1,2,-4
        }
    }
    Model: 2, "Model::corner", "Mesh" {
        Version: 232
    }
}
Connections: {
    C: "OO",2,0
    C: "OO",1,2
}
)";

TEST_CASE("an FBX file keeps its own axes and takes its own unit, whichever Assimp reads it") {
    const Workspace work;
    work.write("corner.fbx", z_up_fbx);
    REQUIRE(statuses(mesh_only(work, {"corner.fbx"})) == "cooked");
    const Facts facts = must(load_asset(work / "corner.tetc")).facts;
    for (int axis = 0; axis < 3; ++axis) CHECK(facts.origin[axis] == Approx((axis + 1) / 4.0).epsilon(1e-3));

    std::string inches(z_up_fbx);
    work.write("corner.fbx", inches.replace(inches.find(",100"), 4, ",2.54"));
    CHECK_THAT(mesh_only(work, {"corner.fbx", "--units", "in"}).err,
               Contains("--up z") && !Contains("warning"));
    mesh_only(work, {"corner.fbx"});
    CHECK(must(load_asset(work / "corner.tetc")).facts.scale == Approx(0.0254).epsilon(1e-12));
}

TEST_CASE("the importer's memory limit holds on a machine with 64 hardware threads") {
    const Workspace work;
    const std::string preload =
        "LD_PRELOAD=" + (build_folder() / "tests/tetconvert/libmany_cores.so").string();
    REQUIRE(work.run_ok({"env", "-u", "OMP_NUM_THREADS", preload, "nproc"}) == "64\n");
    work.write("corner.fbx", z_up_fbx);
    work.run_ok({"env", preload, program_path("tetconvert").string(), "corner.fbx", "--mesh-only"});
    CHECK(must(load_asset(work / "corner.tetc")).facts.volume == Approx(1).epsilon(1e-3));
}
#endif
