#include "tools/parallel/parallel.hpp"

#include <atomic>
#include <latch>
#include <stdexcept>
#include <thread>

#include "tests/springgen/bodies.hpp"

namespace tetrachord::parallel {
namespace {

void with_helpers(std::size_t count, const Task& task) {
    Pool pool(1);
    std::vector<std::jthread> helpers(count);
    for (std::jthread& helper : helpers) helper = std::jthread([&] { pool.help(); });
    pool.lead(task);
}

}  // namespace

TEST_CASE("nested loops make each call once, on any number of threads") {
    std::vector<std::atomic<int>> calls(700);
    with_helpers(GENERATE(0, 3), [&] {
        for_each(7, [&](std::size_t outer) {
            for_each(100, [&](std::size_t inner) { ++calls[100 * outer + inner]; });
        });
    });
    CHECK(std::ranges::all_of(calls, [](const std::atomic<int>& made) { return made == 1; }));
}

TEST_CASE("a helper works beside the leader, and the first task's exception is the one passed on") {
    with_helpers(1, [] {
        std::latch both(2);
        const auto fail = [&](std::size_t task) {
            both.arrive_and_wait();
            throw std::runtime_error(std::to_string(task));
        };
        CHECK_THROWS_WITH(for_each(2, fail), "0");
    });
}

TEST_CASE("one cook gives the same bytes on one thread and on three") {
    const test::Workspace work;
    test::must(
        save_asset(work / "bar.tetc", test::mesh_only_asset(test::box_tets({0.1, 0.02, 0.01}, {8, 2, 1}))));
    for (const std::string threads : {"1", "3"})
        work.run_ok({"springgen", "bar.tetc", "--modes", "20", "-j", threads, "-o", threads + ".tetc"});
    CHECK((work.read("1.tetc") == work.read("3.tetc")));
}

}  // namespace tetrachord::parallel
