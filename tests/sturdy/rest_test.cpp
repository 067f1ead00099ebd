#include "tests/sturdy/rest.hpp"

#include "tests/support/catch.hpp"

namespace tetrachord::test {

TEST_CASE("a thin soft body that lies still falls silent") {
    Random random(GENERATE(1, 2));
    const std::string keys = thin_soft_body(random);
    const RestReport report = leave_to_rest(keys, 15);
    CAPTURE(keys, report.last_sound_seconds);
    CHECK(report.peak > 0);
    CHECK(report.silent);
    CHECK(report.resets == 0);
}

}  // namespace tetrachord::test
