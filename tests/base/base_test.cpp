#include <thread>

#include "runtime/base/frame_clock.hpp"
#include "runtime/base/random.hpp"
#include "runtime/base/ring.hpp"
#include "tests/support/catch.hpp"

namespace tetrachord {
namespace {

TEST_CASE("a ring carries every item between two threads, in order") {
    constexpr int count = 100000;
    Ring<int> ring(1000);
    const std::jthread producer([&] {
        for (int i = 0; i < count; ++i) {
            while (!ring.push(i)) std::this_thread::yield();
        }
    });
    int in_order = 0;
    for (int i = 0; i < count; ++i) {
        while (ring.front() == nullptr) std::this_thread::yield();
        in_order += *ring.front() == i ? 1 : 0;
        ring.pop();
    }
    CHECK(in_order == count);
}

TEST_CASE("a handle does not outlive its instance") {
    HandlePool<BodyId> pool(1);
    const BodyId first = pool.acquire();
    CHECK_FALSE(pool.acquire());
    pool.release(first);
    const BodyId second = pool.acquire();
    CHECK(second.slot == first.slot);
    CHECK(pool.contains(second));
    CHECK_FALSE(pool.contains(first));
    CHECK_FALSE(pool.contains({}));
}

TEST_CASE("the simulation's clock stays just ahead of the audio's for an hour, through drift and a stall") {
    const double drift = GENERATE(0.9997, 1.0003);
    constexpr Frame burst = 960;
    constexpr int stall_tick = 6000;
    FrameClock clock(48000);
    Random random(1);
    Frame longest_lead = 0;
    Frame offset = 0;
    int jumps = 0;
    for (int tick = 0; tick < 3600 * ticks_per_second; ++tick) {
        // The game stalls for 12 ticks, and then runs them all at once.
        const int wall_tick = tick >= stall_tick ? std::max(tick, stall_tick + 12) : tick;
        const auto heard =
            static_cast<Frame>((wall_tick * 800.0 + random.uniform(0, 100)) * drift) / burst * burst;
        clock.follow(tick * 800, heard);
        const Frame lead = clock.to_audio(tick * 800) - heard;
        if (lead < 0) FAIL("tick " << tick << " is late");
        if (tick < stall_tick || tick > stall_tick + 180) longest_lead = std::max(longest_lead, lead);
        jumps += std::abs(clock.to_audio(0) - std::exchange(offset, clock.to_audio(0))) > 48 ? 1 : 0;
    }
    CHECK(longest_lead < burst + 1200);  // 25 ms more than the device itself needs
    CHECK(jumps < 10);
}

}  // namespace
}  // namespace tetrachord
