#include "tools/springgen/air/wave_field.hpp"

#include <complex>

#include "tools/springgen/acoustics/radiator.hpp"
#include "tools/springgen/air/losses.hpp"

namespace tetrachord::springgen {

WaveField::WaveField(const AirVolumes& air, const StandingWave& wave)
    : air_(air), wave_(wave), gradients_(air.volumes().size(), DVec3(0)) {
    const std::vector<double> slopes = air.slopes(wave.pressures);
    std::vector<DVec3> areas(gradients_.size(), DVec3(1e-30));
    for (std::size_t i = 0; i < slopes.size(); ++i) {
        const AirVolumes::Face& face = air.faces()[i];
        for (const Index side : {face.lower, face.upper}) {
            gradients_[side][face.axis] += face.area * slopes[i];
            areas[side][face.axis] += face.area;
        }
        if (!air.is_mouth(face)) continue;
        const AirVolumes::Volume& lower = air.volumes()[face.lower];
        outflows_.push_back({air.centre(face), face.area, face.area * (lower.inside ? -slopes[i] : slopes[i]),
                             wave.pressures[face.lower] + slopes[i] * lower.width() / 2});
    }
    for (std::size_t i = 0; i < areas.size(); ++i) gradients_[i] /= areas[i];
}

double WaveField::pressure(Index volume, const DVec3& at) const {
    return wave_.pressures[volume] + dot(gradients_[volume], at - air_.volumes()[volume].centre());
}

double WaveField::end_correction() const {
    double outside = 0;  // kinetic energy
    double per_length = 0;
    for (const Outflow& outflow : outflows_) {
        outside += outflow.flow * outflow.pressure;
        per_length += square(outflow.flow) / outflow.area;
    }
    return per_length > 0 ? outside / per_length : 0;
}

/// The square of the mouths' flow as it adds up in each direction, in 1/m.
std::vector<double> WaveField::far_field(std::span<const DVec3> directions) const {
    std::vector<double> squares;
    for (const DVec3& direction : directions) {
        const DVec3 wave_vector = direction * air_.grid().axes * wave_.wavenumber;
        std::complex<double> sum;
        for (const Outflow& outflow : outflows_)
            sum += outflow.flow * std::complex<double>(
                                      std::polar(1.0F, static_cast<float>(dot(wave_vector, outflow.centre))));
        squares.push_back(std::norm(sum) / air_.grid().cell);
    }
    return squares;
}

std::pair<AirMode, std::vector<float>> WaveField::mode(double end_correction) const {
    const AirGrid& grid = air_.grid();
    const double k = wave_.wavenumber;
    const double hz = k / grid.cell * sound_speed / (2 * pi);
    double shear = 0;
    double squeeze = 0;
    for (std::size_t i = 0; i < gradients_.size(); ++i) {
        const AirVolumes::Volume& volume = air_.volumes()[i];
        shear += volume.wall_area * dot(gradients_[i], gradients_[i]) / square(k);
        if (volume.inside) squeeze += volume.wall_area * square(wave_.pressures[i]);
    }

    DVec3 force(0);
    DVec3 torque(0);
    for (const AirGrid::Wall& wall : grid.walls) {
        const Index volume = air_.volume_at(wall.cell);
        if (volume == AirVolumes::no_volume) continue;
        DVec3 at = grid.coordinates(wall.cell);
        at[wall.axis] += wall.side * wall.distance;
        const DVec3 push = grid.axes[wall.axis] * (wall.side * pressure(volume, at) * std::sqrt(grid.cell));
        force += push;
        torque += cross(grid.to_local(at), push);
    }

    const Directions directions(Mat3(1), Air::pattern_side);
    std::vector<double> squares = far_field(directions.units);
    std::vector<float> pattern;
    for (double& value : squares) {
        value *= wide_mouth_factor(k * end_correction) * air_density * square(sound_speed / (4 * pi));
        pattern.push_back(static_cast<float>(std::sqrt(value)));
    }
    const AirResonance resonance{
        static_cast<float>(hz),
        static_cast<float>(boundary_layer_rate(hz, shear / grid.cell, squeeze / grid.cell)),
        static_cast<float>(directions.integral(squares) / (2 * air_density * sound_speed))};
    return {{resonance, 0, force, torque}, pattern};
}

double WaveField::wall_pressure(const DVec3& point_local, const DVec3& normal_local) const {
    const AirGrid& grid = air_.grid();
    const DVec3 at = grid.to_grid(point_local);
    // From 0.87 cells out, the nearest centre is on the same side of a flat wall. A corner needs more.
    for (const double reach : {0.9, 1.5, 2.2}) {
        const glm::ivec3 cell(
            round(clamp(at + reach * (normal_local * grid.axes), DVec3(-1), DVec3(grid.size))));
        if (!grid.has(cell)) return 0;
        if (grid.solid[grid.index(cell)] != 0) continue;
        const Index volume = air_.volume_at(grid.index(cell));
        return volume == AirVolumes::no_volume ? 0 : pressure(volume, at) / std::pow(grid.cell, 1.5);
    }
    return 0;
}

}  // namespace tetrachord::springgen
