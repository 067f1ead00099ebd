#include "tools/springgen/compact/hearing.hpp"

#include <algorithm>
#include <cmath>

#include "formats/math.hpp"

namespace tetrachord::springgen {
namespace {

constexpr double masking_octaves = 0.5;  // either way; the window holds a third of an octave in all
constexpr double least_share = 0.01;     // a masked mode still shapes the contact, and may outlast its masker
constexpr double null_share = 0.1;       // a mode counts at its own nodes too, since they are interpolated

}  // namespace

std::vector<double> column_means(const Rows& rows) {
    std::vector<double> means(rows.columns);
    for (std::size_t i = 0; i < rows.values.size(); ++i)
        means[i % rows.columns] += rows.values[i] / static_cast<double>(rows.count);
    return means;
}

Audibility audibility(std::span<const Tone> tones, const Rows& squares, double floor) {
    constexpr double tiny = 1e-30;
    const std::vector<double> means = column_means(squares);
    Audibility found{{squares.count, tones.size()}, {squares.count, tones.size()}};
    for (std::size_t tone = 0; tone < tones.size(); ++tone) {
        std::vector<std::pair<std::size_t, double>> maskers;  // and their energies for a unit square
        double total = 0;
        for (std::size_t other = 0; other < tones.size(); ++other) {
            const double near = 1 - std::abs(std::log2(tones[other].hz / tones[tone].hz)) / masking_octaves;
            if (near <= 0) continue;
            const double energy = square(near) * (tones[other].energy + tiny);
            maskers.emplace_back(other, energy / (means[other] + tiny));
            total += energy;
        }
        const double share = std::max((tones[tone].energy + tiny) / total, least_share);
        for (std::size_t row = 0; row < squares.count; ++row) {
            double level = floor;
            for (const auto& [other, energy] : maskers) level += energy * squares[row][other] / total;
            const double sensitivity = share / (level * (means[tone] + tiny));
            const double own = std::min(sensitivity * squares[row][tone], 1.0);
            found.levels[row][tone] = static_cast<float>(level);
            found.weights[row][tone] = static_cast<float>(
                means[tone] > tiny ? sensitivity * (own + null_share) / static_cast<double>(squares.count)
                                   : 0);
        }
    }
    return found;
}

}  // namespace tetrachord::springgen
