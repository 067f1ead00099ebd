#include "tests/sturdy/soak.hpp"
#include "tests/support/catch.hpp"

namespace tetrachord::test {

TEST_CASE(
    "the playground under random shots keeps its memory flat and its numbers finite, and falls silent") {
    const SoakReport report = soak({.seconds = 12, .shots_per_second = 4, .pick_up = true});
    INFO(report.summary());
    CHECK(report.shots > 40);  // past which the oldest are taken away
    CAPTURE(report.faults());
    CHECK(report.faults().empty());
}

}  // namespace tetrachord::test
