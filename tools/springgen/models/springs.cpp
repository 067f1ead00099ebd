// The modes of the fitted spring network itself: what a soft body rings with.
#include <fmt/core.h>

#include "tools/springgen/models/model.hpp"
#include "tools/springgen/springs/network.hpp"

namespace tetrachord::springgen {

Result<Vibration> spring_modes(const Problem& problem) {
    const Asset& asset = problem.asset;
    System system = Network(asset.lattice.mesh, asset.springs).system();
    TETRACHORD_TRY(hold_nodes(system, problem.clamping, 0));
    return Vibration{.spectrum = solve_spectrum(std::move(system), problem.wanted),
                     .stencil_at = [finder = TetFinder(asset.lattice.mesh)](
                                       const DVec3& point) { return finder.linear_stencil(point); },
                     .made_of = fmt::format("{} springs", asset.springs.ends.size())};
}

}  // namespace tetrachord::springgen
