// No output replaces an input, or another output.
#include "tests/outputs/site.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/meshes.hpp"

namespace tetrachord::test {
namespace {

namespace fs = std::filesystem;

const std::string overwritten = "would be overwritten";

TEST_CASE("no output of a scene replaces a recording that it plays, however that is spelt") {
    const Site site;
    fs::create_directory_symlink(".", site / "here");
    for (const char* name : {"voice.wav", "./tmp/../voice.wav", "here/voice.wav", "absent/../here/voice.wav"})
        site.check_refused(std::string("tetplay play.lua --seconds 0.1 --wav ") + name, overwritten);
    site.check_refused("tetplay play.lua --seconds 0.1 --wav new.wav --stems .", overwritten);
    site.check_refused("tetplay play.lua --seconds 0.1 --no-window --backend none --stats voice.wav",
                       overwritten);
    for (const auto& [flag, end] : {std::pair{"--wav", ".wav"},
                                    {"--stats", ".json"},
                                    {"--csv", ".csv"},
                                    {"--screenshot", ".png"},
                                    {"--video", ".mp4"}}) {
        const std::string soft = std::string("soft") + end;
        const std::string hard = std::string("hard") + end;
        fs::create_symlink("voice.wav", site / soft);
        fs::create_hard_link(site / "voice.wav", site / hard);
        const std::string line = std::string("tetplay play.lua --seconds 0.1 --stems stems ") + flag + " ";
        for (const std::string& link : {soft, hard}) site.check_refused(line + link, overwritten);
    }
}

TEST_CASE("a file that a scene opens late, or never draws, is an input too") {
    const Site site;
    site.write("late.lua", "at(0.2, function() player { file = 'voice.wav' } end)");
    site.check_refused("tetplay late.lua --seconds 0.3 --stats new.json --wav voice.wav", overwritten);
    site.check_refused("tetplay late.lua --seconds 0.5 --no-window --backend none --stats voice.wav",
                       overwritten);
    site.write("look.lua",
               "materials 'own.toml' body { shape = 'box', sound = 'none', texture = 'skin.png' }");
    for (const char* input : {"own.toml", "skin.png"})
        site.check_refused(std::string("tetplay look.lua --seconds 0.1 --wav new.wav --stats ") + input,
                           overwritten);
}

TEST_CASE("what a scene's mesh needs is an input, also when the mesh is in the cache") {
    const Site site;
    site.write("box.toml", "tets = 100\nmodes = 6\n");
    site.write("mesh.lua", "body { mesh = 'box.obj' }");
    REQUIRE(site.shell("tetplay cook mesh.lua --cache cache").succeeded());
    for (const char* input : {"box.obj", "box.mtl", "skin.png", "box.toml"}) {
        site.check_refused(
            std::string("tetplay mesh.lua --cache cache --seconds 0.1 --wav new.wav --stats ") + input,
            overwritten);
    }
}

TEST_CASE("two outputs of one run are two files") {
    const Site site;
    site.write("old.wav", "precious");
    fs::create_hard_link(site / "old.wav", site / "old.json");
    fs::create_symlink("new.wav", site / "ahead.json");
    const std::string hum = "tetplay hum.lua --seconds 0.1 ";
    site.check_refused(hum + "--wav old.wav --stats old.json", "named twice");
    site.check_refused(hum + "--wav new.wav --stats ahead.json", "named twice");
    site.check_refused(hum + "--wav stems/hum.wav --stems stems", "named twice");
    site.check_refused(hum + "--wav out --stems out", "a file and a folder");
    fs::create_symlink("new.obj", site / "ahead.png");
    site.check_refused("tetview bar.tetc --export new.obj --screenshot ahead.png", "named twice");
}

TEST_CASE("a strike and tetview keep their inputs") {
    const Site site;
    for (const char* link : {"bar_02.wav", "link.obj", "link.png"})
        fs::create_symlink("bar.tetc", site / link);
    site.check_refused("tetplay strike bar.tetc --materials own.toml --wav own.toml", overwritten);
    site.check_refused("tetplay strike bar.tetc --variations 3 -o .", overwritten);
    site.check_refused("tetview bar.tetc --export link.obj", overwritten);
    site.check_refused("tetview bar.tetc --screenshot link.png", overwritten);
    site.check_refused("tetview . --screenshot link.png", overwritten);
    site.check_refused("tetview bar.tetc --json >> bar.tetc", overwritten);
}

TEST_CASE("tetconvert keeps a mesh, and all that the mesh needs") {
    const Site site;
    for (const char* input : {"box.obj", "box.mtl", "skin.png", "box.toml", "own.toml"}) {
        fs::create_symlink(input, site / "link.tetc");
        site.check_refused("tetconvert --mesh-only box.obj --materials own.toml -o link.tetc", overwritten);
        fs::remove(site / "link.tetc");
    }

    // The first job's output is the texture of the second, which has not been read by then.
    site.write("ahead.obj", to_obj(box_surface({0.1, 0.1, 0.1})));
    fs::create_symlink("skin.png", site / "ahead.tetc");
    const std::string skin = site.read("skin.png");
    CHECK(site.shell("tetconvert --mesh-only -j 1 ahead.obj box.obj").status == 1);
    CHECK((site.read("skin.png") == skin));
    CHECK(
        site.shell("tetconvert --mesh-only --size 0.2 box.obj").succeeded());  // over its own earlier output
}

#if TETRACHORD_ASSIMP
TEST_CASE("a buffer that only the importing child opens is an input") {
    const Site site;
    const TriangleMesh box = box_surface({0.1, 0.1, 0.1});
    std::vector<Vec3> corners;
    for (const Triangle& triangle : box.triangles) {
        for (const Index vertex : triangle) corners.emplace_back(box.vertices[vertex]);
    }
    site.write("corners.bin", {reinterpret_cast<const char*>(corners.data()), corners.size() * sizeof(Vec3)});
    site.write("cube.gltf", R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 36, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 432}],
        "buffers": [{"uri": "corners.bin", "byteLength": 432}]})");
    fs::create_symlink("corners.bin", site / "cube.tetc");
    site.check_refused("tetconvert --mesh-only cube.gltf", overwritten);
}
#endif

TEST_CASE("springgen replaces an input only by cooking it in place") {
    const Site site;
    REQUIRE(site.shell("tetconvert --mesh-only box.obj -o a/box.tetc && mkdir a/b && cp a/box.tetc a/b")
                .succeeded());
    fs::create_symlink("a/box.tetc", site / "link.tetc");
    site.check_refused("springgen --modes 6 a/box.tetc -o link.tetc", overwritten);

    const std::string mesh_only = site.read("a/box.tetc");
    CHECK(site.shell("springgen --modes 6 a -o a/b").status == 1);
    CHECK((site.read("a/b/box.tetc") == mesh_only));
    CHECK(site.shell("springgen --modes 6 a/box.tetc && springgen --modes 6 a/box.tetc -o a").succeeded());
    CHECK((site.read("a/box.tetc") != mesh_only));
}

}  // namespace
}  // namespace tetrachord::test
