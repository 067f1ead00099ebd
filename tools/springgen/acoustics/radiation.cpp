// Shares the modes out among the methods. The lowest are solved on a small mesh, and the next on a larger
// one, for as long as it resolves their sound; the rest take the asymptotic form. A factorisation serves any
// number of motions, so where modes are many, each is solved at two shared frequencies around its own.
#include "tools/springgen/acoustics/radiation.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>

#include "tools/parallel/parallel.hpp"
#include "tools/springgen/acoustics/asymptotic.hpp"
#include "tools/springgen/acoustics/boundary_elements.hpp"
#include "tools/springgen/acoustics/remesh.hpp"

namespace tetrachord::springgen {
namespace {

struct Tier {
    std::size_t vertices;
    std::size_t last_mode;  // higher ones have more detail than the mesh
    double reach;           // the share of its resolved wavenumber that it is used for
    std::size_t solves;
    double closest;   // relative; no two solves are nearer in frequency
    double progress;  // the share of the whole that is done after it, as timed on a bowl
};

constexpr std::array<Tier, 2> tiers{{{500, 16, 0.7, 12, 0.002, 0.25}, {1100, SIZE_MAX, 1, 12, 0.01, 0.9}}};

constexpr std::size_t most_vertices = 1500;  // a body in very many parts cannot be coarsened to fewer

/// The motions at whose frequencies to solve: the lowest, then always the one farthest from those chosen.
std::vector<std::size_t> choose_stations(std::span<const Motion> motions, const Tier& tier) {
    std::vector<std::size_t> stations;
    std::vector<double> gaps(motions.size(), HUGE_VAL);
    for (std::size_t next = 0; stations.size() < tier.solves && gaps[next] > tier.closest;) {
        stations.push_back(next);
        for (std::size_t i = 0; i < motions.size(); ++i) {
            gaps[i] = std::min(gaps[i], std::abs(std::log(motions[i].wavenumber / motions[next].wavenumber)));
        }
        next = std::ranges::max_element(gaps) - gaps.begin();
    }
    std::ranges::sort(stations);
    return stations;
}

/// Power is taken as a power of the frequency, which is exact for a multipole, and the shapes are mixed.
FarField interpolated(FarField below, const FarField& above, double t, const Directions& directions) {
    const double low = directions.integral(below);
    const double high = directions.integral(above);
    if (low <= 0 || high <= 0) return below;
    const double power = low * std::pow(high / low, t);
    for (std::size_t i = 0; i < below.size(); ++i)
        below[i] = power * std::lerp(below[i] / low, above[i] / high, t);
    return below;
}

std::vector<FarField> solve_run(const BoundaryElements& elements, std::span<const Motion> motions,
                                const Tier& tier, const Directions& directions,
                                const std::function<void(double)>& progress) {
    const std::vector<std::size_t> stations = choose_stations(motions, tier);
    // Each station solves the motions between its two neighbours.
    const auto first_of = [&](std::size_t s) { return s == 0 ? 0 : stations[s - 1] + 1; };
    std::vector<std::vector<FarField>> solved(stations.size());
    std::mutex reporting;
    double done = 0;
    parallel::for_each(stations.size(), [&](std::size_t s) {
        const std::size_t end = s + 1 < stations.size() ? stations[s + 1] : motions.size();
        solved[s] = elements.far_fields(motions[stations[s]].wavenumber,
                                        motions.first(end).subspan(first_of(s)), directions);
        const std::scoped_lock lock(reporting);
        progress(++done / static_cast<double>(stations.size()));
    });
    std::vector<FarField> fields(motions.size());
    for (std::size_t s = 0; s < stations.size(); ++s) {
        for (std::size_t i = first_of(s); FarField & field : solved[s]) {
            if (i < stations[s]) {
                const double lower = motions[stations[s - 1]].wavenumber;
                const double t = std::log(motions[i].wavenumber / lower) /
                                 std::log(motions[stations[s]].wavenumber / lower);
                field = interpolated(fields[i], field, t, directions);
            }
            fields[i++] = std::move(field);
        }
    }
    return fields;
}

bool is_usable(const DMat3& volume) {
    const double trace = volume[0][0] + volume[1][1] + volume[2][2];
    return std::isfinite(trace) && trace > 0;
}

}  // namespace

Radiation radiate(const Radiator& radiator, const std::vector<Motion>& motions, const Directions& directions,
                  const std::function<void(double)>& progress) {
    Radiation result;
    std::vector<FarField>& fields = result.far_fields;
    double done = 0;
    for (const Tier& tier : tiers) {
        const bool needs_click = !is_usable(result.click_volume);
        if (!needs_click && fields.size() == motions.size()) break;
        const TriangleMesh mesh = coarsened(radiator.mesh, tier.vertices);
        const double limit = tier.reach * resolved_wavenumber(mesh);
        std::size_t end = fields.size();
        while (end < std::min(motions.size(), tier.last_mode) && motions[end].wavenumber <= limit) ++end;
        if (mesh.vertices.size() > std::min(2 * tier.vertices, most_vertices)) continue;
        if (!needs_click && end == fields.size()) continue;

        const BoundaryElements elements(radiator, mesh);
        if (needs_click) result.click_volume = elements.click_volume();
        if (end == fields.size()) continue;
        const auto run = std::span(motions).first(end).subspan(fields.size());
        std::ranges::move(solve_run(elements, run, tier, directions,
                                    [&](double share) {
                                        if (progress) progress(std::lerp(done, tier.progress, share));
                                    }),
                          std::back_inserter(fields));
        done = tier.progress;
    }
    if (!is_usable(result.click_volume)) result.click_volume = estimated_click_volume(radiator);

    // The asymptotic form also stands in wherever a singular matrix left no answer.
    fields.resize(motions.size());
    std::vector<std::size_t> unsolved;
    for (std::size_t i = 0; i < motions.size(); ++i) {
        if (fields[i].empty() || !std::isfinite(directions.integral(fields[i]))) unsolved.push_back(i);
    }
    result.asymptotic = unsolved.size();
    if (!unsolved.empty()) {
        const AsymptoticRadiation asymptotic(radiator, directions);
        parallel::for_each(unsolved.size(), [&](std::size_t i) {
            fields[unsolved[i]] = asymptotic.far_field(motions[unsolved[i]]);
        });
    }
    if (progress) progress(1);
    return result;
}

}  // namespace tetrachord::springgen
