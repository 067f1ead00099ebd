#include "tools/springgen/solver/spectrum.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "tools/parallel/parallel.hpp"

namespace tetrachord::springgen {
namespace {

/// Leaves the highest frequency within about 1e-4 of its limit, and the lower ones far closer.
constexpr double residual_tolerance = 1e-2;

double to_hz(double eigenvalue) {
    return std::min(std::sqrt(eigenvalue) / (2 * pi), double{std::numeric_limits<float>::max()});
}

struct PartMode {
    double hz;
    std::size_t part;
    auto operator<=>(const PartMode&) const = default;
};

std::vector<PartMode> merged_modes(const std::vector<Lanczos>& solvers) {
    std::vector<PartMode> modes;
    for (std::size_t part = 0; part < solvers.size(); ++part) {
        for (const double eigenvalue : solvers[part].eigenvalues())
            modes.push_back({to_hz(eigenvalue), part});
    }
    std::ranges::sort(modes);
    return modes;
}

/// The frequency up to which every part must be complete, as far as the modes found so far tell.
double cutoff_hz(const std::vector<PartMode>& modes, const Wanted& wanted) {
    const auto nth = [&](std::size_t n) {
        return n == 0              ? 0
               : n <= modes.size() ? modes[n - 1].hz
                                   : to_hz(std::numeric_limits<double>::infinity());
    };
    std::vector<double> hz(modes.size());
    std::ranges::transform(modes, hz.begin(), &PartMode::hz);
    return std::min(nth(wanted.limit(hz)), std::max(nth(wanted.least), wanted.max_hz));
}

void extend_all(std::vector<Lanczos>& solvers, const Wanted& wanted) {
    const std::size_t share = (wanted.most + solvers.size() - 1) / solvers.size();
    for (Lanczos& solver : solvers) {
        solver.extend((wanted.least + solvers.size() - 1) / solvers.size(),
                      std::numeric_limits<double>::max());
        solver.extend(share, square(2 * pi * wanted.max_hz));
    }
    // The part that is furthest behind is the one whose next modes lower the cutoff most.
    for (;;) {
        Lanczos& behind = *std::ranges::min_element(solvers, {}, &Lanczos::complete_to);
        const double cutoff = cutoff_hz(merged_modes(solvers), wanted);
        if (to_hz(behind.complete_to()) >= cutoff) return;
        behind.extend(behind.eigenvalues().size() * 5 / 4 + 4, square(2 * pi * cutoff) * (1 + 1e-9));
    }
}

/// Copies a part's lowest modes into the places `slots` of the spectrum.
void store_shapes(const Lanczos& solver, const std::vector<Index>& nodes,
                  const std::vector<std::size_t>& slots, Spectrum& spectrum) {
    constexpr std::size_t at_once = 48;
    for (std::size_t first = 0; first < slots.size(); first += at_once) {
        const Matrix rows = solver.shapes(first, std::min(at_once, slots.size() - first));
        parallel::for_ranges(rows.cols, 4096, [&](std::size_t from, std::size_t to) {
            for (std::size_t unknown = from; unknown < to; ++unknown) {
                float* out = &spectrum.shapes[(3 * nodes[unknown / 3] + unknown % 3) * spectrum.count()];
                for (std::size_t i = 0; i < rows.rows; ++i)
                    out[slots[first + i]] = static_cast<float>(rows(i, unknown));
            }
        });
    }
}

}  // namespace

std::size_t Wanted::limit(const std::vector<double>& frequencies_hz) const {
    const std::size_t too_low = std::ranges::lower_bound(frequencies_hz, min_hz) - frequencies_hz.begin();
    return most + std::min(too_low, most_below);
}

std::size_t Wanted::among(const std::vector<double>& frequencies_hz) const {
    const std::size_t below = std::ranges::upper_bound(frequencies_hz, max_hz) - frequencies_hz.begin();
    return std::min(std::clamp(below, least, limit(frequencies_hz)), frequencies_hz.size());
}

Spectrum solve_spectrum(System system, const Wanted& wanted) {
    use_one_thread();
    const std::size_t node_count = system.positions.size();
    const std::vector<std::vector<Index>> parts = system.parts();
    Spectrum spectrum{.complete_to_hz = to_hz(std::numeric_limits<double>::infinity())};
    if (parts.empty()) return spectrum;
    std::vector<Lanczos> solvers;
    solvers.reserve(parts.size());
    for (const std::vector<Index>& nodes : parts) {
        if (nodes.size() == node_count) {
            solvers.emplace_back(system, residual_tolerance);
        } else {
            solvers.emplace_back(system.part(nodes), residual_tolerance);
        }
    }
    system = {};
    extend_all(solvers, wanted);

    const std::vector<PartMode> modes = merged_modes(solvers);
    for (const PartMode& mode : modes) spectrum.frequencies_hz.push_back(mode.hz);
    spectrum.frequencies_hz.resize(wanted.among(spectrum.frequencies_hz));
    if (spectrum.count() < modes.size()) spectrum.complete_to_hz = modes[spectrum.count()].hz;

    std::vector<std::vector<std::size_t>> slots(parts.size());
    for (std::size_t mode = 0; mode < spectrum.count(); ++mode) slots[modes[mode].part].push_back(mode);
    spectrum.shapes.resize(3 * node_count * spectrum.count());
    for (std::size_t part = 0; part < parts.size(); ++part) {
        store_shapes(solvers[part], parts[part], slots[part], spectrum);
        spectrum.complete_to_hz = std::min(spectrum.complete_to_hz, to_hz(solvers[part].complete_to()));
        spectrum.unknowns += 3 * parts[part].size();
        spectrum.work += solvers[part].work();
    }
    return spectrum;
}

}  // namespace tetrachord::springgen
