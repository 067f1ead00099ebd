#include "tools/springgen/air/helmholtz.hpp"

#include <algorithm>
#include <cmath>

#include "tools/springgen/solver/lanczos.hpp"

namespace tetrachord::springgen {
namespace {

constexpr double wave_tolerance = 1e-3;

/// Added to every squared wavenumber, so that a sealed cavity's matrix can be factorised. A pinhole's is
/// larger.
constexpr double squared_wavenumber_shift = 1e-7;
constexpr double padding_stiffness = 100;  // above every mode of the grid

/// The solvers take nodes of three unknowns that share a mass. So pressures go three to a node, those inside
/// first, and are scaled so that each of these has unit mass. Those outside have none.
class PackedPressures {
public:
    explicit PackedPressures(const AirVolumes& air)
        : places_(air.volumes().size()), scales_(air.volumes().size()) {
        for (const bool inside : {true, false}) {
            Index next = 3 * nodes_;
            for (std::size_t i = 0; i < places_.size(); ++i) {
                if (air.volumes()[i].inside != inside) continue;
                places_[i] = next++;
                scales_[i] = inside ? 1 / std::sqrt(air.volumes()[i].size) : 1;
            }
            nodes_ = (next + 2) / 3;
            if (inside) heavy_nodes_ = nodes_;
        }
    }

    [[nodiscard]] System system(const std::vector<AirVolumes::Term>& terms) const {
        std::vector<std::vector<Index>> nodes(terms.size());
        for (std::size_t i = 0; i < terms.size(); ++i) {
            for (const Index volume : terms[i].volumes) nodes[i].push_back(places_[volume] / 3);
        }
        System system(std::vector<DVec3>(nodes_), spans_of(nodes));
        system.anchored = true;
        std::vector<DVec3> gradients;
        for (std::size_t i = 0; i < terms.size(); ++i) {
            gradients.assign(nodes[i].size(), DVec3(0));
            for (std::size_t j = 0; const Index volume : terms[i].volumes) {
                gradients[j][static_cast<int>(places_[volume] % 3)] = terms[i].weights[j] * scales_[volume];
                ++j;
            }
            system.add_spring(1, nodes[i], gradients);
        }
        std::vector<DMat3> diagonals(nodes_, DMat3(padding_stiffness));
        for (const Index place : places_) {
            const auto axis = static_cast<int>(place % 3);
            diagonals[place / 3][axis][axis] = place / 3 < heavy_nodes_ ? squared_wavenumber_shift : 0;
        }
        for (Index node = 0; node < nodes_; ++node) {
            system.add(node, node, diagonals[node]);
            if (node < heavy_nodes_) system.add_mass(node, 1);
        }
        return system;
    }

    /// The load of a source that is 1 throughout the hollow, as a row.
    [[nodiscard]] Matrix even_source() const {
        Matrix row(1, 3 * std::size_t{nodes_});
        for (std::size_t i = 0; i < places_.size(); ++i) {
            if (places_[i] / 3 < heavy_nodes_) row(0, places_[i]) = 1 / scales_[i];
        }
        return row;
    }

    [[nodiscard]] std::vector<double> pressures(const Matrix& rows, std::size_t row) const {
        std::vector<double> values(places_.size());
        for (std::size_t i = 0; i < places_.size(); ++i) values[i] = rows(row, places_[i]) * scales_[i];
        return values;
    }

private:
    std::vector<Index> places_;
    std::vector<double> scales_;
    Index nodes_ = 0;
    Index heavy_nodes_ = 0;
};

/// Differences over a step h underrate a wavenumber's component q by (q h)^2 / 24. This takes each component
/// from the kinetic energy along its axis.
double undispersed(const AirVolumes& air, const StandingWave& wave) {
    const std::vector<double> slopes = air.slopes(wave.pressures);
    DVec3 squares(0);
    for (std::size_t i = 0; const AirVolumes::Face& face : air.faces()) {
        const double energy = face.area * air.span(face) * square(slopes[i++]);
        if (air.volumes()[face.lower].inside) squares[face.axis] += energy;
    }
    double square_step = 0;
    for (std::size_t i = 0; const AirVolumes::Volume& volume : air.volumes()) {
        const double pressure = wave.pressures[i++];
        if (volume.inside) square_step += volume.size * square(pressure * volume.width());
    }
    return std::sqrt(square(wave.wavenumber) + square_step * dot(squares, squares) / 12);
}

}  // namespace

StandingWave swelling(const AirVolumes& air) {
    const PackedPressures packed(air);
    const Cholesky factor(packed.system(air.terms()).stiffness);
    if (!factor.succeeded()) return {};
    Matrix row = packed.even_source();
    factor.forward(row);
    factor.backward(row);
    std::vector<double> pressures = packed.pressures(row, 0);
    double sum = 0;
    double square_sum = 0;
    for (std::size_t i = 0; i < pressures.size(); ++i) {
        if (!air.volumes()[i].inside) continue;
        sum += air.volumes()[i].size * pressures[i];
        square_sum += air.volumes()[i].size * square(pressures[i]);
    }
    if (!(sum > 0)) return {};
    for (double& pressure : pressures) pressure /= std::sqrt(square_sum);
    return {std::sqrt(sum / square_sum), pressures};  // Rayleigh's quotient
}

std::vector<StandingWave> standing_waves(const AirVolumes& air, std::size_t count) {
    const PackedPressures packed(air);
    Lanczos lanczos(packed.system(air.terms()), wave_tolerance);
    lanczos.extend(count + 1, padding_stiffness / 2);
    const std::vector<double>& values = lanczos.eigenvalues();
    const Matrix shapes = lanczos.shapes(0, std::min(count + 1, values.size()));
    std::vector<StandingWave> waves;
    for (std::size_t i = 0; i < shapes.rows && waves.size() < count; ++i) {
        if (values[i] < 2 * squared_wavenumber_shift) continue;
        StandingWave wave{std::sqrt(values[i] - squared_wavenumber_shift), packed.pressures(shapes, i)};
        if (wave.wavenumber * air.widest_leaf() > 1) break;  // six volumes to a wavelength
        wave.wavenumber = undispersed(air, wave);
        waves.push_back(std::move(wave));
    }
    return waves;
}

}  // namespace tetrachord::springgen
