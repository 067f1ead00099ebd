// What a diffuse field of waves does in a wall, within one band of frequencies.
#pragma once

#include "tools/springgen/tail/walls.hpp"

namespace tetrachord::springgen {

struct Band {
    double from_hz = 0;
    double to_hz = 0;

    [[nodiscard]] double middle_hz() const { return (from_hz + to_hz) / 2; }
    [[nodiscard]] double air_wavenumber() const { return 2 * pi * middle_hz() / sound_speed; }
};

/// A material as a wave feels it.
struct WaveMedium {
    /// With a grain, the stiffness is the geometric mean of those along and across it.
    WaveMedium(const Material& material, bool has_grain);

    double density;      // kg/m^3
    double bar_speed;    // m/s, of longitudinal waves in a rod
    double plate_speed;  // m/s, of those in a plate
    double shear_speed;  // m/s
};

/// The sums of the squared mass-normalised shapes of a band's modes at one point, in 1/kg.
struct Strengths {
    double along = 0;  // the wall's axis
    double across = 0;
};

[[nodiscard]] Strengths strengths_at(const WallSample& wall, const WaveMedium& medium, const Band& band);

/// Waves of one length and kind, as a mean over the part.
struct Wave {
    double strength = 0;    // 1/kg, as above
    double wavenumber = 0;  // rad/m
    double facing = 0;      // the share of the strength that moves the surface along its normal
    double efficiency = 0;  // of radiation
    double axial =
        1;  // below 1 if they run round a tube: they then miss its ends, and send no sound along it
};

/// Replaces `waves` by those that make up the band in such a wall.
void find_waves(const WallSample& wall, const WallPart& part, const WaveMedium& medium, const Band& band,
                std::vector<Wave>& waves);

}  // namespace tetrachord::springgen
