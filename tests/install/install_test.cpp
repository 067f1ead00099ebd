// Tetrachord as a game's build meets it, in a folder outside the checkout.
#include <cstring>
#include <sstream>

#include "runtime/sound/wav.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/meshes.hpp"
#include "tests/support/signal.hpp"
#include "tests/support/workspace.hpp"

namespace tetrachord::test {
namespace {

namespace fs = std::filesystem;

std::vector<float> raw_left(const Workspace& here, const Path& name) {
    const std::string bytes = here.read(name);
    std::vector<float> stereo(bytes.size() / sizeof(float));
    std::memcpy(stereo.data(), bytes.data(), stereo.size() * sizeof(float));
    return channel(stereo);
}

void check_bar_rings(const Workspace& here, const Path& asset, Signal heard) {
    const double hz = must(load_asset(here / asset)).modes.frequencies_hz.at(0);
    CHECK(peak(heard) > 0.003);
    CHECK(pitch_near(between(heard, 0, 0.5), hz, 0.05) == Approx(hz).epsilon(0.002));
}

/// Builds a game that gets Tetrachord by `lines` of CMake, cooks a bar and knocks on it.
void build_game(const Workspace& here, const std::string& lines) {
    here.write("my game/-bar.obj", to_obj(box_surface({0.3, 0.02, 0.04})));
    fs::copy(source_folder() / "runtime/examples/knock.c", here / "my game");
    here.write("my game/CMakeLists.txt",
               "cmake_minimum_required(VERSION 3.25)\nproject(Game C)\n" + lines + R"(
        add_executable(knock knock.c)
        target_link_libraries(knock Tetrachord::tetrachord)
        add_executable(knock_static knock.c)
        target_link_libraries(knock_static Tetrachord::tetrachord_static)
        tetrachord_cook(art MESHES -bar.obj DESTINATION cooked OPTIONS --material aluminium --modes 6 --tets 100))");
    here.run_ok({"cmake", "-S", "my game", "-B", "built", "-G", "Ninja",
                 "-DCMAKE_PREFIX_PATH=" + (here / "moved").string()});
    here.run_ok({"cmake", "--build", "built", "--parallel", "2"});
    here.run_ok({"env", "built/knock", "built/cooked/-bar.tetc", "knock.raw"});
    check_bar_rings(here, "built/cooked/-bar.tetc", raw_left(here, "knock.raw"));
    here.run_ok({"env", "built/knock_static", "built/cooked/-bar.tetc", "static.raw"});
    CHECK(here.read("static.raw") == here.read("knock.raw"));
}

void install_and_move(const Workspace& here) {
    here.run_ok({"cmake", "--install", build_folder().string(), "--prefix", (here / "installed").string()});
    fs::rename(here / "installed", here / "moved");
}

TEST_CASE("an installed tree serves a game, and its programs need no checkout") {
    const Workspace here;
    install_and_move(here);
    build_game(here, "find_package(Tetrachord 0.1 REQUIRED)");

    here.run_ok({"sh", "-c",
                 "cc -std=c99 'my game/knock.c' -o knock $(PKG_CONFIG_PATH=$(echo moved/lib*/pkgconfig) "
                 "pkg-config --cflags --libs tetrachord)"});
    here.run_ok({"env", "moved/bin/tetplay", "strike", "built/cooked/-bar.tetc", "--wav", "bar.wav",
                 "--seconds", "1"});
    check_bar_rings(here, "built/cooked/-bar.tetc",
                    channel(must(sound::decode_wav(as_bytes(here.read("bar.wav")))).samples));

    for (const Path& demo : fs::directory_iterator(here / "moved/share/tetrachord/cooked")) {
        if (demo.extension() == ".tetc")
            CHECK(file_size(demo) < file_size(source_folder() / "assets/cooked" / demo.filename()));
    }
    fs::remove(here / "moved/bin/tetconvert");  // so that the demo's assets must be the installed ones
    here.run_ok({"env", "TETRACHORD_CACHE=cache", "moved/bin/tetplay", "bowl", "--wav", "bowl.wav",
                 "--seconds", "1"});
    CHECK(peak(must(sound::decode_wav(as_bytes(here.read("bowl.wav")))).samples) > 0.1);
}

TEST_CASE("an installed tree bounces a soft ball, from C and from C++") {
    const Workspace here;
    install_and_move(here);
    fs::copy(here / "moved/share/doc/tetrachord/examples", here / "game");
    CHECK(std::ranges::count(here.read("game/bounce.c"), '\n') < 100);
    here.write("game/water.cpp", R"(
        #include "runtime/physics/water/rigid_coupling.hpp"
        #include "formats/asset.hpp"
        int main() { return tetrachord::physics::water::Water::create({}) && !tetrachord::decode_asset({}) ? 0 : 1; })");
    here.write("game/CMakeLists.txt", R"(
        cmake_minimum_required(VERSION 3.25)
        project(Game C CXX)
        find_package(Tetrachord 0.1 REQUIRED COMPONENTS physics)
        add_executable(bounce_static bounce.c)
        target_link_libraries(bounce_static Tetrachord::tetrachord_softbody_static)
        add_executable(bounce bounce.c)
        target_link_libraries(bounce Tetrachord::tetrachord_softbody m)
        add_executable(soft_ball soft_ball.cpp)
        target_link_libraries(soft_ball Tetrachord::tetrachord_soft)
        add_executable(water water.cpp)
        target_link_libraries(water Tetrachord::tetrachord_water))");
    here.run_ok({"cmake", "-S", "game", "-B", "built", "-G", "Ninja",
                 "-DCMAKE_PREFIX_PATH=" + (here / "moved").string()});
    here.run_ok({"cmake", "--build", "built", "--parallel", "2"});
    here.run_ok({"sh", "-c",
                 "cc -std=c99 game/bounce.c -lm $(PKG_CONFIG_PATH=$(echo moved/lib*/pkgconfig) "
                 "pkg-config --cflags --libs tetrachord_softbody)"});
    here.run_ok({"env", "built/water"});
    CHECK_THAT(here.run_ok({"env", "built/soft_ball"}), Catch::Contains("impact at"));

    std::istringstream lines(here.run_ok({"env", "built/bounce", "bounce.raw"}));
    std::vector<float> heights;
    for (std::string line; std::getline(lines, line);) heights.push_back(std::stof(line));
    REQUIRE(heights.size() == 180);
    const float rebound = std::ranges::max(std::span(heights).subspan(30));  // it lands after 26 ticks
    CHECK((rebound > 0.3 && rebound < 0.94));
    CHECK(std::ranges::min(heights) > -0.005);
    const std::vector<float> heard = raw_left(here, "bounce.raw");
    CHECK(peak(between(heard, 0, 0.43)) == 0);
    CHECK(to_db(peak(between(heard, 0.43, 0.5))) > -30);
    here.run_ok({"env", "built/bounce_static", "static.raw"});
    CHECK((here.read("static.raw") == here.read("bounce.raw")));
}

TEST_CASE("FetchContent builds the sound library alone from a git URL") {
    const Workspace here;
    install_and_move(here);  // for tetconvert
    fs::create_directories(here / "remote/runtime");
    for (const char* part : {"CMakeLists.txt", "cmake", "formats", "runtime/base", "runtime/sound"}) {
        fs::copy(source_folder() / part, here / "remote" / part, fs::copy_options::recursive);
    }
    here.run_ok({"git", "init", "-q", "-b", "main", "remote"});
    here.run_ok({"git", "-C", "remote", "add", "."});
    here.run_ok({"git", "-C", "remote", "-c", "user.name=test", "-c", "user.email=test@example.invalid",
                 "commit", "-qm", "Copy"});
    build_game(here,
               "include(FetchContent)\nset(TETRACHORD_SOUND_ONLY ON)\nFetchContent_Declare(Tetrachord "
               "GIT_REPOSITORY file://" +
                   (here / "remote").string() + " GIT_TAG main)\nFetchContent_MakeAvailable(Tetrachord)");
}

TEST_CASE("each shared library is small, exports only its API and needs almost nothing") {
    const Workspace here;
    const auto [name, most_bytes] = GENERATE(std::pair("libtetrachord.so", 1'000'000U),
                                             std::pair("libtetrachord_softbody.so", 2'000'000U));
    const std::string library = (build_folder() / "lib" / name).string();
    here.run_ok({"strip", "-o", "stripped.so", library});
    CHECK(fs::file_size(here / "stripped.so") < most_bytes);

    std::istringstream symbols(
        here.run_ok({"nm", "--dynamic", "--defined-only", "--format=just-symbols", library}));
    for (std::string symbol; symbols >> symbol;) CHECK_THAT(symbol, Catch::StartsWith("tc_"));
    std::istringstream headers(here.run_ok({"objdump", "--private-headers", library}));
    for (std::string word; headers >> word;) {
        if (word == "NEEDED" && headers >> word)
            CHECK_THAT(word, Catch::Matches(R"((lib(c|m|gcc_s|stdc\+\+|hwy|tetrachord)|ld-linux.*)\.so.*)"));
    }
}

TEST_CASE("Bullet drives the sound at any tick rate: clean blows, and then silence") {
    const Workspace here;
    here.write("block.obj", to_obj(box_surface({0.3, 0.1, 0.15})));
    here.run_ok({"tetconvert", "block.obj", "--material", "wood", "--modes", "10", "--tets", "100"});
    for (const char* rate : {"30", "60", "240"}) {
        INFO(rate << " ticks a second");
        const int blows = std::stoi(here.run_ok(
            {"env", (build_folder() / "examples/bullet_host").string(), "block.tetc", "tumble.raw", rate}));
        const std::vector<float> heard = raw_left(here, "tumble.raw");
        CHECK((blows >= 5 && blows < 100));
        CHECK(to_db(peak(heard)) > -30);
        CHECK(to_db(peak(between(heard, 7, 8))) < -90);
    }
}

}  // namespace
}  // namespace tetrachord::test
