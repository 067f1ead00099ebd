// How alike two assets of one object sound.
#pragma once

#include "formats/asset.hpp"

namespace tetrachord::test {

/// Of the levels in octaves from 63 Hz to 16 kHz, leaving out those 50 dB under a strike's loudest. In dB.
struct Difference {
    double rms = 0;       // over all strikes and octaves
    double worst = 0;     // the highest rms of any one strike
    double hosted = 0;    // the rms when both are pushed the same way, as by a game
    double level = 0;     // of all the octaves together, on average: the other less the whole
    double audition = 0;  // the rms of the strike that `tetplay strike` gives by default
};

/// Taps both with a 5 mm steel ball at the same random points, and listens from the same random directions.
Difference strike_difference(const Asset& whole, const Asset& other, int strikes);

}  // namespace tetrachord::test
