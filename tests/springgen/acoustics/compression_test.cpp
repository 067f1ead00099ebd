#include "tools/springgen/acoustics/compression.hpp"
#include "tests/support/catch.hpp"

#include <algorithm>
#include <random>

namespace tetrachord::test {
namespace {

using springgen::compress_modes;
using springgen::Partial;
using Resonators = std::vector<std::vector<Index>>;

Partial partial(double hz, double pascals = 1, double decay_rate = 5) {
    return {.hz = hz, .decay_rate = decay_rate, .typical = pascals, .loudest = 100 * pascals};
}

}  // namespace

TEST_CASE("equal modes are spread about their mean, unless they would die before they could beat") {
    std::vector<springgen::Partial> partials;
    for (const double hz : {500.0, 500.1, 700.0, 900.0, 900.0, 900.0, 1000.0, 1010.0, 2000.0, 2000.0})
        partials.push_back({hz, hz < 2000 ? 1.0 : 500.0, 1, 1});
    const std::vector<float> factors = springgen::split_equal_modes(partials, 0.004);
    const std::array wanted{499.05, 501.05, 700.0, 898.2, 900.0, 901.8, 1000.0, 1010.0, 2000.0, 2000.0};
    for (std::size_t i = 0; i < wanted.size(); ++i) CHECK(partials[i].hz == Approx(wanted[i]).epsilon(1e-6));
    CHECK(factors[3] == Approx(0.998));
    CHECK(compress_modes(partials).size() == 9);
}

TEST_CASE("twins merge under the stronger, but a pair that beats is kept") {
    CHECK(compress_modes(std::vector{partial(1000, 1), partial(1000.1, 2)}) == Resonators{{1, 0}});
    CHECK(compress_modes(std::vector{partial(1000, 1), partial(1001, 2)}) == Resonators{{0}, {1}});
}

TEST_CASE("modes that decay differently stay apart") {
    CHECK(compress_modes(std::vector{partial(1000, 1, 5), partial(1000, 1, 6)}).size() == 2);
}

TEST_CASE("modes out of hearing are dropped") {
    const std::vector partials{partial(15), partial(40, 1e-5), partial(3000, 1e-5), partial(4000, 1e-9),
                               partial(21000)};
    CHECK(compress_modes(partials) == Resonators{{2}});
}

TEST_CASE("a dense spectrum shrinks, losing no mode and moving no prominent one") {
    std::mt19937 random(GENERATE(1U, 2U, 3U));
    const auto share = [&] { return static_cast<double>(random()) / std::mt19937::max(); };
    std::vector<Partial> partials;
    for (int i = 0; i < 600; ++i) {
        const double hz = 200 + 19000 * share();
        partials.push_back(partial(hz, 0.1 + share(), hz * (1 + share()) / 1000));
    }
    std::ranges::sort(partials, {}, &Partial::hz);

    const Resonators resonators = compress_modes(partials);
    CHECK(resonators.size() < partials.size() / 2);
    std::vector<int> uses(partials.size());
    for (const std::vector<Index>& members : resonators) {
        const Partial& leader = partials[members.front()];
        for (const Index mode : members) {
            ++uses[mode];
            const Partial& member = partials[mode];
            REQUIRE(square(member.typical) / member.decay_rate <= square(leader.typical) / leader.decay_rate);
            REQUIRE(member.hz == Approx(leader.hz).epsilon(mode < 20 ? 0.001 : 0.02));
            REQUIRE(member.decay_rate == Approx(leader.decay_rate).epsilon(mode < 20 ? 0.05 : 0.5));
        }
    }
    CHECK(uses == std::vector(partials.size(), 1));
}

}  // namespace tetrachord::test
