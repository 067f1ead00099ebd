#include "tools/parallel/parallel.hpp"

#include <atomic>
#include <latch>
#include <numeric>
#include <stdexcept>
#include <thread>

#include "tests/support/catch.hpp"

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

TEST_CASE("each loop sees what the last one wrote, while leaders share their helpers") {
    constexpr std::size_t cells = 64;
    constexpr std::size_t passes = 200;
    std::vector rings(2, std::vector<std::size_t>(cells));
    Pool pool(rings.size());
    const auto turn = [&](std::vector<std::size_t>& ring) {
        std::iota(ring.begin(), ring.end(), 0);
        for (std::size_t pass = 0; pass < passes; ++pass) {
            std::vector<std::size_t> next(cells);
            for_each(4, [&](std::size_t quarter) {
                for_each(cells / 4, [&](std::size_t at) {
                    next[4 * at + quarter] = ring[(4 * at + quarter + 1) % cells];
                });
            });
            ring = next;
        }
    };
    {
        std::vector<std::jthread> threads;
        threads.reserve(2 * rings.size());
        for (std::vector<std::size_t>& ring : rings) {
            threads.emplace_back([&] { pool.help(); });
            threads.emplace_back([&] {
                pool.lead([&] { turn(ring); });
                pool.help();
            });
        }
    }
    for (const std::vector<std::size_t>& ring : rings) {
        for (std::size_t at = 0; at < cells; ++at) CHECK(ring[at] == (at + passes) % cells);
    }
}

}  // namespace tetrachord::parallel
