#include "formats/support/liveliest.hpp"

#include <cmath>

#include "formats/asset.hpp"

namespace tetrachord {

Index liveliest_vertex(const Asset& asset) {
    constexpr std::size_t low_resonators = 10;
    constexpr double forgiven =
        0.02;  // of a typical shape: a mode that no strike can reach should not decide
    if (!asset.modes.blends.empty()) return 0;
    const Surface& surface = asset.surface;
    const auto last = static_cast<Index>(surface.positions.size() - 1);
    if (all_below(surface.triangles, last)) return last;

    // Merged modes add by the power that each radiates.
    const Acoustics& acoustics = asset.acoustics;
    std::vector<double> scores(surface.positions.size());
    for (std::size_t r = 0; r < std::min(low_resonators, acoustics.resonator_count()); ++r) {
        std::vector<double> energies(scores.size());
        double total = 0;
        for (Index member = acoustics.member_starts[r]; member < acoustics.member_starts[r + 1]; ++member) {
            double power = 1e-100;
            for (std::size_t at = member; at < acoustics.patterns.size(); at += acoustics.members.size())
                power += square(double{acoustics.pattern_scales[member]} * acoustics.patterns[at]);
            total += power;
            for (Index vertex = 0; vertex <= last; ++vertex) {
                const Vec3 shape = asset.modes.shape(acoustics.members[member], vertex);
                energies[vertex] += power * square(dot(shape, surface.normals[vertex]));
            }
        }
        for (Index vertex = 0; vertex <= last; ++vertex)
            scores[vertex] +=
                std::log(std::min(std::sqrt(energies[vertex] / total * asset.mass()), 1.0) + forgiven);
    }
    return static_cast<Index>(std::ranges::max_element(scores) - scores.begin());
}

}  // namespace tetrachord
