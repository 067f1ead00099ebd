// The mesh cache's threads, for ThreadSanitizer to watch. A script that copies an asset stands in for the
// cook.
#include <string>
#include <vector>

#include "runtime/cache/asset_cache.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/ringing_asset.hpp"
#include "tests/support/workspace.hpp"

namespace tetrachord::test {
namespace {

TEST_CASE("orders that are looked up, cooked, shared and refused at once all come out right") {
    const Workspace work;
    const std::vector<std::byte> bytes = must(encode_asset(ringing_asset({500})));
    work.write("tools/bar.tetc", {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    work.write("tools/tetconvert", R"(#!/bin/sh
        [ "$4" != --scan ] || { echo "asset: $1.toml " > "$6"; exit; }
        grep -q good "$1" && cp "${0%/*}/bar.tetc" "$3")");
    std::filesystem::permissions(work / "tools/tetconvert", std::filesystem::perms::owner_all);

    // Meshes 0 and 6, 1 and 7 and so on are twins, and every third is bad.
    std::vector<Recipe> recipes;
    for (int i = 0; i < 12; ++i) {
        const std::string name = std::to_string(i) + ".off";
        work.write(name, (i % 3 == 2 ? "bad " : "good ") + std::to_string(i % 6));
        recipes.push_back({work / name});
    }
    std::atomic<int> reports = 0;
    const CacheOptions options{.folder = work / "cache",
                               .tools = work / "tools",
                               .cooks = 3,
                               .report = [&](const std::string& /*line*/) { ++reports; }};
    for (int run = 0; run < 2; ++run) {  // the second finds the first one's files
        AssetCache cache(options);
        std::vector<std::shared_ptr<const Order>> orders;
        orders.reserve(recipes.size());
        for (const Recipe& recipe : recipes) orders.push_back(cache.order(recipe));
        for (std::size_t i = 0; i < orders.size(); ++i) {
            while (i % 2 == 0 && !orders[i]->done) {
                std::ignore = cache.progress();
                cache.forget_stale();
                std::this_thread::sleep_for(std::chrono::microseconds(200));
            }
            cache.wait(*orders[i]);
            INFO(orders[i]->error.message());
            CHECK((orders[i]->asset == nullptr) == (i % 3 == 2));
            CHECK(orders[i]->asset == orders[i % 6]->asset);
        }
        // It closes with work in hand.
        for (Recipe recipe : recipes) {
            recipe.flags = {"--modes=" + std::to_string(run + 1)};
            std::ignore = cache.order(recipe);
        }
    }
    CHECK(reports >= 6);
}

}  // namespace
}  // namespace tetrachord::test
