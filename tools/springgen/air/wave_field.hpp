// What a standing wave does at its hollow's walls and mouths.
#pragma once

#include "formats/air.hpp"
#include "tools/springgen/air/helmholtz.hpp"

namespace tetrachord::springgen {

class WaveField {
public:
    /// Both arguments must outlive this.
    WaveField(const AirVolumes& air, const StandingWave& wave);

    [[nodiscard]] const StandingWave& wave() const { return wave_; }

    /// The pressure's gradient in a volume, in the grid's units.
    [[nodiscard]] const DVec3& gradient(Index volume) const { return gradients_[volume]; }

    /// The length of air that the mouths carry along outside them, in cells. 0 for a sealed cavity.
    [[nodiscard]] double end_correction() const;

    /// The mode within rigid walls, and its far field at the nodes of Air::pattern_grid.
    [[nodiscard]] std::pair<AirMode, std::vector<float>> mode(double end_correction) const;

    /// psi beside a point of the solid's boundary, in m^(-3/2). 0 where this hollow's air does not reach.
    [[nodiscard]] double wall_pressure(const DVec3& point_local, const DVec3& normal_local) const;

private:
    struct Outflow {
        DVec3 centre;
        double area;
        double flow;
        double pressure;
    };

    [[nodiscard]] double pressure(Index volume, const DVec3& at) const;
    [[nodiscard]] std::vector<double> far_field(std::span<const DVec3> directions) const;

    const AirVolumes& air_;
    const StandingWave& wave_;
    std::vector<DVec3> gradients_;
    std::vector<Outflow> outflows_;  // through the mouths
};

}  // namespace tetrachord::springgen
