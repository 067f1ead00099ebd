// What play_tone reports, and what a capture of it should hold.
#pragma once

#include <algorithm>
#include <sstream>

#include "tests/support/catch.hpp"
#include "tests/support/signal.hpp"

namespace tetrachord::test {

struct ToneReport {
    explicit ToneReport(const std::string& output) {
        std::string word;
        std::istringstream(output.substr(output.find("audible"))) >> word >> audible >> word >> underruns >>
            word >> seconds;
    }
    bool audible = false;
    int underruns = -1;
    double seconds = 0;
};

/// The stereo capture from half a second after the tone begins, for `seconds`.
inline Signal steady_part(Signal stereo, double seconds) {
    const auto onset =
        std::ranges::find_if(stereo, [](float x) { return std::abs(x) > 0.01F; }) - stereo.begin();
    return between(stereo.subspan(onset / 2 * 2), 2 * 0.5, 2 * (0.5 + seconds));
}

inline bool has_gap(Signal stereo) {
    return roughest_step(channel(stereo, 0), 440) > 0.003 || roughest_step(channel(stereo, 1), 660) > 0.003;
}

inline void check_tones(Signal stereo, double seconds) {
    REQUIRE(stereo.size() == Approx(2 * 48000 * seconds).margin(2));
    CHECK_FALSE(has_gap(stereo));
    CHECK(amplitude_at(channel(stereo, 0), 440) == Approx(0.5).epsilon(0.02));
    CHECK(amplitude_at(channel(stereo, 1), 660) == Approx(0.25).epsilon(0.02));
    CHECK(amplitude_at(channel(stereo, 1), 440) < 0.005);
}

}  // namespace tetrachord::test
