// The water's workers, for ThreadSanitizer to watch.
#include <algorithm>
#include <vector>

#include "runtime/physics/water/workers.hpp"
#include "tests/physics/water/basin.hpp"
#include "tests/support/catch.hpp"

namespace tetrachord::test {
namespace {

TEST_CASE("workers do each job once, and what they write is there when the loop returns") {
    water::Workers workers(4);
    std::vector<int> done(37, 0);
    for (int round = 1; round <= 500; ++round) {
        workers.run(done.size(), [&](std::size_t job) {
            ++done[job];
            if (job == 0) std::this_thread::yield();  // so that the others get a turn on a busy machine
        });
        REQUIRE(std::ranges::count(done, round) == std::ssize(done));
    }
}

TEST_CASE("a splash under a tap is the same on three threads as on one") {
    const auto outcome = [](int threads) {
        Basin basin({.threads = threads});
        basin.add_tank({0.16F, 0.3F, 0.1F});
        basin.fill({0.12F, 0.09F, 0.1F});
        REQUIRE(basin.liquid.set_tap(1, {.position = {0.14F, 0.1F, 0.05F}}));
        const BodyId block = basin.add(
            {physics::Box{Vec3(0.04F)}, physics::Motion::dynamic, {{0.06F, 0.12F, 0.05F}}, {{0, -2, 0}}});
        basin.run(0.1);
        std::vector<Vec3> numbers{basin.world.pose(block).position};
        for (const water::Drop& drop : basin.drops()) numbers.push_back(drop.velocity);
        return numbers;
    };
    CHECK((outcome(1) == outcome(3)));
}

}  // namespace
}  // namespace tetrachord::test
