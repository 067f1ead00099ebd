// Cooks that run at once, as on a build farm.
#include <future>

#include "tests/support/catch.hpp"
#include "tests/support/meshes.hpp"
#include "tests/support/workspace.hpp"

namespace tetrachord::test {
namespace {

std::vector<Path> listing(const Path& folder) {
    return {std::filesystem::directory_iterator(folder), {}};
}

/// Runs the commands at once, and meanwhile loads whatever asset appears in `folder`, as a game might.
void race(const Workspace& work, const std::vector<std::vector<std::string>>& commands, const Path& folder) {
    std::filesystem::create_directories(work / folder);
    std::vector<std::future<std::string>> runners;
    runners.reserve(commands.size());
    for (const auto& words : commands)
        runners.push_back(std::async(std::launch::async, [&] { return work.run_ok(words); }));
    for (auto& runner : runners) {
        while (runner.wait_for(std::chrono::milliseconds(5)) != std::future_status::ready) {
            for (const Path& file : listing(work / folder)) {
                if (file.extension() == ".tetc") must(load_asset(file));
            }
        }
        runner.get();
    }
}

TEST_CASE("cooks that race for one output leave one of their assets, whole, and nothing else") {
    const Workspace work;
    work.write("bar.obj", to_obj(box_surface({0.2, 0.02, 0.01})));
    const auto cook = [](const char* material, const char* output) -> std::vector<std::string> {
        return {"tetconvert", "bar.obj", "--mesh-only", "--tets=24", "--force",
                "--material", material,  "-o",          output};
    };
    work.run_ok(cook("steel", "steel.tetc"));
    work.run_ok(cook("glass", "glass.tetc"));
    race(work, {cook("steel", "out"), cook("glass", "out"), cook("steel", "out"), cook("glass", "out")},
         "out");
    CHECK(listing(work / "out").size() == 1);
    const std::string winner = work.read("out/bar.tetc");
    CHECK((winner == work.read("steel.tetc") || winner == work.read("glass.tetc")));
}

TEST_CASE("a file that is written over and over from two sides is always one side's, whole") {
    const Workspace work;
    const std::array<std::string, 2> sides{std::string(300'000, 'a'), std::string(200'000, 'b')};
    const auto torn_reads = [&](const std::string& side) {
        int torn = 0;
        for (int i = 0; i < 25; ++i) {
            work.write("contested", side);
            const Result<std::string> read = read_file(work / "contested", max_asset_bytes);
            torn += read && std::ranges::count(sides, *read) == 1 ? 0 : 1;
        }
        return torn;
    };
    std::future<int> other = std::async(std::launch::async, torn_reads, sides[0]);
    CHECK(torn_reads(sides[1]) + other.get() == 0);
    CHECK(listing(work / ".").size() == 1);
}

TEST_CASE("players that race for one cache entry leave it whole, and sound alike") {
    const Workspace work;
    work.write("drop.lua",
               "ground { sound = 'none' } body { shape = 'box', size = { 0.2, 0.01, 0.02 }, modes = 1, "
               "tolerance = 0.3, tets = 24, position = { 0, 0.01, 0 } }");
    const auto play = [](const char* wav) -> std::vector<std::string> {
        return {"tetplay", "drop.lua", "--cache", "cache", "--seconds", "0.2", "--wav", wav};
    };
    race(work, {play("one.wav"), play("two.wav")}, "cache");
    REQUIRE(listing(work / "cache").size() == 1);
    CHECK(must(load_asset(listing(work / "cache")[0])).can_sound());
    CHECK_THAT(work.run(play("three.wav")).err, !Catch::Contains("cooking") && Catch::Contains("dB"));
    CHECK((work.read("one.wav") == work.read("two.wav") && work.read("one.wav") == work.read("three.wav")));
}

TEST_CASE("a batch spread by GNU parallel gives the bytes that one process does") {
    const Workspace work;
    const std::vector<std::string> names{"plain", "two words", "it's \"quoted\"", "-dash"};
    for (double length = 0.1; const std::string& name : names)
        work.write("art/" + name + ".obj", to_obj(box_surface({length += 0.05, 0.02, 0.01})));
    work.write("art/tetconvert.toml", "mesh-only = true\ntets = 24\n");
    work.run_ok({"sh", "-c", R"(export HOME=$PWD PATH=$0:$PATH
        find art -name '*.obj' -print0 | parallel -0 -j 4 tetconvert -q -j 1 -o spread/{//} -- {})",
                 (build_folder() / "bin").string()});
    work.run_ok({"tetconvert", "art", "-o", "alone"});
    CHECK(listing(work / "spread/art").size() == names.size());
    for (const std::string& name : names)
        CHECK((work.read("spread/art/" + name + ".tetc") == work.read("alone/" + name + ".tetc")));
}

}  // namespace
}  // namespace tetrachord::test
