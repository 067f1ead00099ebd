// The C API's version, memory, costs and prepared models.
#include <map>
#include <regex>
#include <set>

#include "tests/sound/game.hpp"

namespace tetrachord::test {
namespace {

using Prepared = std::unique_ptr<TcPreparedModel, decltype(&tc_release_prepared_model)>;

Prepared prepared_bar() {
    const std::vector<std::byte> bytes = must(encode_asset(ringing_asset({500, 2000})));
    TcPreparedModel* made = nullptr;
    REQUIRE(tc_prepare_model(bytes.data(), bytes.size(), &made) == TC_OK);
    return {made, tc_release_prepared_model};
}

/// A host's allocator, which refuses once it has given `allowed` blocks.
struct CountingHeap {
    CountingHeap() {
        const TcAllocator allocator{sizeof allocator, allocate, release, this};
        REQUIRE(tc_set_allocator(&allocator) == TC_OK);
    }
    CountingHeap(const CountingHeap&) = delete;
    ~CountingHeap() { tc_set_allocator(nullptr); }

    static void* allocate(void* user, std::size_t bytes) {
        auto& heap = *static_cast<CountingHeap*>(user);
        if (heap.allowed-- <= 0) return nullptr;
        heap.held += bytes;
        return heap.blocks.emplace(std::malloc(bytes), bytes).first->first;
    }
    static void release(void* user, void* memory, std::size_t bytes) {
        auto& heap = *static_cast<CountingHeap*>(user);
        heap.matched = heap.matched && heap.blocks[memory] == bytes;
        heap.blocks.erase(memory);
        heap.held -= bytes;
        std::free(memory);
    }

    std::map<void*, std::size_t> blocks;
    std::size_t held = 0;
    int allowed = 1 << 30;
    bool matched = true;
};

TcCosts costs_of(const Game& game) {
    TcCosts costs{.size = sizeof costs};
    REQUIRE(tc_get_costs(game.engine, &costs) == TC_OK);
    return costs;
}

TEST_CASE("the library has its header's version, and the .def file lists the header's calls") {
    CHECK(tc_version() == TC_VERSION);
    const auto names_in = [](const char* file, const char* pattern) {
        const std::string text = must(read_file(source_folder() / "runtime/sound/c" / file, 1 << 20));
        const std::regex call(pattern);
        return std::set<std::string>(std::sregex_token_iterator(text.begin(), text.end(), call, 1), {});
    };
    CHECK(names_in("tetrachord.def", R"( (tc_\w+))") == names_in("tetrachord.h", R"( (tc_\w+)\()"));
}

TEST_CASE("all memory comes from the host's allocator, is reported, and goes back to it") {
    const Game earlier;  // it makes the tables that stay
    const std::size_t before = costs_of(earlier).bytes;
    const CountingHeap heap;
    {
        const Game game;
        CHECK(heap.held > 1'000'000);
        CHECK(costs_of(game).bytes == before + heap.held);
        CHECK(costs_of(game).peak_bytes >= before + heap.held);
    }
    CHECK((heap.blocks.empty() && heap.matched));
    CHECK(costs_of(earlier).bytes == before);
}

TEST_CASE("whichever allocation fails, the call says so and holds nothing") {
    const Game game({.max_bodies = 256, .max_events = 256});
    const std::vector<std::byte> bytes = must(encode_asset(ringing_asset({500})));
    CountingHeap heap;
    TcResult result = TC_OUT_OF_MEMORY;
    for (int allowed = 0; result == TC_OUT_OF_MEMORY; ++allowed) {
        CHECK(heap.blocks.empty());
        heap.allowed = allowed;
        TcPreparedModel* prepared = nullptr;
        result = tc_prepare_model(bytes.data(), bytes.size(), &prepared);
        tc_release_prepared_model(prepared);
    }
    CHECK(result == TC_OK);

    heap.allowed = 20;
    const TcRoom room{.size = sizeof room, .sides = {5, 3, 4}, .t60 = 1};
    CHECK(tc_set_room(game.engine, &room) == TC_OUT_OF_MEMORY);
    CHECK(heap.blocks.empty());
}

TEST_CASE("the costs count the time in tc_render and the sound that it gave") {
    const Game game;
    static_cast<void>(game.listen(4800));
    static_cast<void>(game.listen(480));
    const TcCosts costs = costs_of(game);
    CHECK(costs.rendered_seconds == Approx(0.11));
    CHECK(
        (costs.slowest_seconds >= costs.render_seconds / 2 && costs.slowest_seconds <= costs.render_seconds));
    CHECK(costs_of(game).slowest_seconds == 0);
}

TEST_CASE("a varied model has the pitch, mass and decay of its size and material") {
    const Prepared bar = prepared_bar();
    const Material steel = plain_steel();
    const TcVariation variation{sizeof variation, 2, static_cast<float>(steel.density / 3),
                                static_cast<float>(steel.young * 3), 0.002F};
    TcPreparedModel* varied = nullptr;
    REQUIRE(tc_vary_model(bar.get(), &variation, &varied) == TC_OK);
    const Game game;
    TcBodySettings settings{.position = {0, 0, -1}};
    REQUIRE(tc_add_model(game.engine, varied, &settings.model) == TC_OK);
    tc_release_prepared_model(varied);

    TcModelInfo info{};
    REQUIRE(tc_get_model_info(game.engine, settings.model, &info) == TC_OK);
    CHECK(info.mass == Approx(game.info.mass * 8 / 3));
    CHECK(info.upper.x == Approx(2 * game.info.upper.x));
    TcImpact impact{.point = {-0.4F, 0.02F, -1}, .normal = {0, -1, 0}, .speed = 1, .mass = 0.001F};
    REQUIRE(tc_create_body(game.engine, &settings, &impact.a) == TC_OK);
    REQUIRE(game.report(impact) == TC_OK);
    const std::vector<float> heard = game.listen(24000);
    CHECK(pitch_near(heard, 750) == Approx(500 * 3 / 2).epsilon(1e-3));
    CHECK(decay_rate_at(between(heard, 0.02, 0.5), 750) ==
          Approx(steel.alpha / 2 + pi * 0.002 * 750).epsilon(0.02));

    const TcVariation absurd{sizeof absurd, 100};
    CHECK(tc_vary_model(bar.get(), &absurd, &varied) == TC_BAD_ARGUMENT);
    CHECK(varied == nullptr);
    CHECK(tc_prepare_model("TETC", 4, &varied) == TC_BAD_MODEL);
}

}  // namespace
}  // namespace tetrachord::test
