// Runs the manual's fenced blocks, as they stand in the Markdown. Each page has a folder of its own, and its
// blocks run there in order.
#include <fmt/core.h>

#include <cstring>

#include "runtime/sound/wav.hpp"
#include "tests/docs/markdown.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/meshes.hpp"
#include "tests/support/signal.hpp"

namespace tetrachord::test {
namespace {

const TriangleMesh& stand_in_mesh() {
    static const TriangleMesh mesh = box_surface({0.3, 0.06, 0.1});
    return mesh;
}

const std::string& stand_in_asset() {
    static const std::string bytes = [] {
        const Workspace here;
        here.write("box.obj", to_obj(stand_in_mesh()));
        here.run_ok({"tetconvert", "box.obj", "--modes", "1", "--tets", "24", "--tolerance", "0.5"});
        return here.read("box.tetc");
    }();
    return bytes;
}

std::string to_stl(const TriangleMesh& mesh) {
    std::string text = "solid box\n";
    for (const Triangle& triangle : mesh.triangles) {
        text += "facet normal 0 0 0\nouter loop\n";
        for (const Index corner : triangle) {
            const DVec3& p = mesh.vertices[corner];
            text += fmt::format("vertex {} {} {}\n", p.x, p.y, p.z);
        }
        text += "endloop\nendfacet\n";
    }
    return text + "endsolid box\n";
}

/// Follows a page, as its reader would.
class Reader {
public:
    Workspace here;

    void follow(const Page& page) const {
        for (const Block& block : page.blocks) {
            INFO(page.path.string() << ":" << block.line);
            const Path file = block.file.empty() ? "example." + block.language : block.file;
            here.write(file, block.text);
            if (block.language == "sh") {
                run_shell(block.text);
            } else if (block.language == "lua") {
                run_lua(file, block);
            } else if (block.language == "toml") {
                load_toml(file, block.text);
            } else if (block.language == "c") {
                compile_c({file.string(), "-shared", "-fPIC", "-Wl,--no-undefined"});
            } else {
                // C++ has a test of its own below, tests/install builds with the same CMake, and
                // runtime/web/tests runs the JavaScript.
                CHECK_THAT(block.language, Catch::Matches("obj|text|json|cmake|cpp|js"));
            }
        }
    }

    /// Supplies the files that the reference pages take their reader to have.
    void add_stand_ins() const {
        for (const char* name : {"mine.obj", "bowl.obj", "lampshade.obj", "art/cup.obj"})
            here.write(name, to_obj(stand_in_mesh()));
        for (const char* name : {"bell.tetc", "bowl.tetc", "plank.tetc", "cooked/cup.tetc"})
            here.write(name, stand_in_asset());
        here.write("bracket.stl", to_stl(stand_in_mesh()));
        here.write("tetconvert.toml", "tets = 24\n");
        here.write("art/materials.toml", "[glaze]\nbase = 'ceramic'\n");
        here.write("scene.lua", "oscillator { frequency = 440 }\n");
    }

    void compile_c(std::vector<std::string> words) const {
        const std::string libraries = (build_folder() / "lib").string();
        words.insert(words.begin(), {"cc", "-std=c99", "-Wall", "-Wextra", "-Werror", "-I",
                                     (source_folder() / "runtime/sound/c").string()});
        words.insert(words.end(), {"-L", libraries, "-Wl,-rpath," + libraries, "-ltetrachord"});
        here.run_ok(words);
    }

private:
    /// One for all the pages, so that each shape is cooked once.
    static std::string cache() {
        static const Workspace folder;
        return (folder / "cache").string();
    }

    void run_shell(const std::string& text) const {
        here.write("dev", "#!/bin/sh\n");  // it would build and test, which is what is running now
        permissions(here / "dev", std::filesystem::perms::owner_all);
        const std::string path = (build_folder() / "bin").string() + ":" + environment_path("PATH").string();
        here.run_ok({"env", "PATH=" + path, "TETRACHORD_CACHE=" + cache(),
                     "BASH_ENV=" + (source_folder() / "tests/docs/prelude.sh").string(), "bash", "-c", text});
    }

    /// Unless the page goes on to use the file, its shapes are cooked as drafts. The demos supply the meshes.
    void run_lua(const Path& file, const Block& block) const {
        const std::string drafts =
            "local function body(t) if t.shape then t.modes, t.tolerance = 1, 0.5 end return _ENV.body(t) "
            "end ";
        if (block.file.empty()) here.write(file, drafts + block.text);
        here.run_ok(
            {"tetplay", file.string(), "--wav", "example.wav", "--seconds", "0.1", "--cache", cache()});
    }

    /// A file with tables holds materials; any other holds the settings of the mesh beside it.
    void load_toml(const Path& file, const std::string& text) const {
        const std::string mesh = Path(file).replace_extension(".obj").string();
        if (!exists(here / mesh)) here.write(mesh, to_obj(stand_in_mesh()));
        const std::vector<std::string> materials = find_all("\n" + text, std::regex(R"(\n\[(\w+)\])"));
        if (materials.empty()) {
            here.run_ok({"tetconvert", mesh, "--mesh-only"});
            return;
        }
        std::filesystem::rename(here / file, here / "own materials.toml");
        for (const std::string& name : materials) {
            here.run_ok(
                {"tetconvert", mesh, "--mesh-only", "--materials", "own materials.toml", "--material", name});
        }
    }
};

TEST_CASE("the tutorial leads from its mesh to a can that rings in a scene") {
    const Page tutorial = read_page("docs/tutorial.md");
    const Reader reader;
    reader.follow(tutorial);
    const Workspace& here = reader.here;
    const Asset can = must(load_asset(here / "can.tetc"));
    CHECK(can.mass() == Approx(1.48).epsilon(0.02));  // 1,298 cm^2 of steel, 1.5 mm thick, less the corners

    const double hz = can.modes.frequencies_hz.at(1);
    const auto heard = [&](const char* name) {
        return channel(must(sound::decode_wav(as_bytes(here.read(name)))).samples);
    };
    CHECK(pitch_near(heard("side.wav"), hz, 0.05) == Approx(hz).epsilon(0.002));
    const std::vector<float> drop = heard("drop.wav");
    CHECK(to_db(peak(drop)) == Approx(-6.5).margin(5.4));  // loud, and clear of the limiter
    CHECK(pitch_near(between(drop, 3.2, 4.2), hz, 0.05) == Approx(hz).epsilon(0.01));
    CHECK(peak(between(drop, 3.1, 3.3)) > 10 * peak(between(drop, 2.9, 3.1)));  // the marble

    here.write("copy.obj", here.read("can.obj"));
    const std::string said = here.run({"tetconvert", "copy.obj", "--mesh-only"}).err +
                             here.run({"tetconvert", "copy.obj", "--mesh-only", "--units=cm"}).err;
    for (const std::string& line :
         lines_of(std::ranges::find(tutorial.blocks, "text", &Block::language)->text)) {
        CHECK_THAT(said, Catch::Contains(line));
    }
}

TEST_CASE("the host in games.md makes an asset ring") {
    const Reader reader;
    reader.follow(read_page("docs/games.md"));
    reader.here.write("box.tetc", stand_in_asset());
    reader.here.write("main.c", R"(
        #include <stdio.h>
        #include "host.c"
        static char bytes[1 << 24];
        static float stereo[2 * 24000];
        int main(void) {
            if (start_sound(bytes, fread(bytes, 1, sizeof bytes, fopen("box.tetc", "rb"))) != TC_OK) return 1;
            const TcImpact blow = {.point = {0.15F, 0.03F, -0.95F}, .normal = {0, -0.6F, -0.8F}, .speed = 2, .mass = 0.01F};
            step_sound(1.0 / 60, (TcVec3){0, 0, -1}, (TcQuat){0, 0, 0, 1}, &blow, 1);
            fill_audio(stereo, 24000);
            return fwrite(stereo, sizeof stereo, 1, stdout) != 1;
        })");
    reader.compile_c({"main.c", "-o", "game"});
    const std::string bytes = reader.here.run_ok({"env", "./game"});
    std::vector<float> stereo(bytes.size() / sizeof(float));
    std::memcpy(stereo.data(), bytes.data(), stereo.size() * sizeof(float));
    const double hz = must(load_asset(reader.here / "box.tetc")).modes.frequencies_hz.at(0);
    CHECK(pitch_near(channel(stereo), hz, 0.05) == Approx(hz).epsilon(0.002));
    CHECK(peak(stereo) > 0.001);
}

TEST_CASE("the manual's C++ compiles") {
    // Each block is the body of a function. A fragment finds here what it takes its reader to have, and may
    // hide any of it.
    const std::string given =
        "soft::World& world, World& rigid, sound::Engine& engine, std::vector<Vec3>& vertices, "
        "std::vector<Vec3>& normals, std::vector<Index>& indices";
    std::string source = R"(
        #include "runtime/physics/soft/world.hpp"
        #include "runtime/physics/water/rigid_coupling.hpp"
        #include "runtime/sound/engine.hpp"
        using namespace tetrachord;
        using namespace tetrachord::physics;
    )";
    for (int count = 0; const Page& page : manual()) {
        for (const Block& block : page.blocks) {
            if (block.language != "cpp") continue;
            for (const std::string& line : lines_of(block.text)) {
                if (line.starts_with("#include"))
                    source += line + "\n";  // so that it is empty in the function
            }
            source += fmt::format("Status example_{}({}) {{ {{\n#line {} \"{}\"\n{}}} return {{}}; }}\n",
                                  ++count, given, block.line + 1, page.path.string(), block.text);
        }
    }
    REQUIRE_THAT(source, Catch::Contains("example_1"));
    const Workspace here;
    here.write("examples.cpp", source);
    here.run_ok({"c++", "-std=c++20", "-fsyntax-only", "-I", source_folder().string(), "examples.cpp"});
}

TEST_CASE("the examples of every other page run") {
    for (const Page& page : manual()) {
        if (page.blocks.empty() || page.path == "docs/tutorial.md" || page.path == "docs/games.md") continue;
        DYNAMIC_SECTION(page.path.string()) {
            const Reader reader;
            reader.add_stand_ins();
            CHECK_NOTHROW(reader.follow(page));
        }
    }
}

}  // namespace
}  // namespace tetrachord::test
