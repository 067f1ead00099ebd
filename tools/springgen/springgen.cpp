#include "tools/springgen/springgen.hpp"

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "formats/similarity.hpp"
#include "formats/support/mode_edits.hpp"
#include "tools/parallel/parallel.hpp"
#include "tools/springgen/acoustics/acoustics.hpp"
#include "tools/springgen/air/air.hpp"
#include "tools/springgen/collision/collision.hpp"
#include "tools/springgen/match/match.hpp"
#include "tools/springgen/rescale.hpp"
#include "tools/springgen/springs/linkage.hpp"
#include "tools/springgen/stored_modes.hpp"
#include "tools/springgen/tail/tail.hpp"

namespace tetrachord::springgen {
namespace {

constexpr std::array solvers{fem_modes, spring_modes, shell_modes, particle_modes};

/// A point within this share of the size from a clamped region is in it.
constexpr double clamp_slack = 5e-5;

/// In Pa: above rubber and cork, and below any hard plastic.
constexpr double stiffest_soft_body = 1e8;

/// Up to this, the first-order change of the modes is within about 0.15%.
constexpr double slight_poisson_change = 0.015;

/// Work that a solve does on another thread, if it has the chance. Each part is done once, by the first call.
struct Sidework {
    parallel::Task beside_modes;    // needs only the shape, and makes the Surface
    parallel::Task beside_springs;  // needs the modes, and nothing of the lattice

    static void finish(parallel::Task& task) {
        if (task) std::exchange(task, {})();
    }
};

Progress stage_of(const Progress& whole, double from, double to) {
    return [=](std::string_view stage, double share) {
        if (whole) whole(stage, from + share * (to - from));
    };
}

/// A soft body moves by its lowest modes, heard or not.
Wanted wanted_modes(const Options& options, const Material& material) {
    if (options.modes > 0) return Wanted::lowest(options.modes);
    if (material.young < stiffest_soft_body) return {0, audible_mode_cap, highest_audible_hz};
    return {0, audible_mode_cap, highest_audible_hz, lowest_audible_hz, audible_mode_cap};
}

Result<Problem> pose(const Asset& asset, const Options& options) {
    if (const Fault fault = asset.material.fault()) return Error::of(fault, "Check the material");
    const Result<Description> description = amended_description(asset, options.object);
    TETRACHORD_TRY(description);
    const Elasticity elasticity(asset.material, effective_grain(*description, asset.material));
    const Clamping clamping{description->clamps, clamp_slack * longest_side(asset.facts)};
    const Wanted wanted = wanted_modes(options, asset.material);
    return Problem{asset,  options,      elasticity, clamping,
                   wanted, *description, {},         std::make_shared<Medium>(asset, description->grain)};
}

void fit_springs(Asset& asset, const Problem& problem, const Vibration& free, Report& report) {
    const FitReport fit = make_springs(asset, problem, free);
    const Springs& springs = asset.springs;
    const std::string moduli =
        fit.modulus_error > hopeless_modulus_error
            ? fmt::format("stretching is {:.0f}% out, to keep the pitch", 100 * fit.modulus_error)
            : fmt::format("moduli within {:.1f}%", 100 * fit.modulus_error);
    report.lines.push_back(
        fmt::format("{} springs: frequency error {:.1f}% before the fit, {:.1f}% after; {}.",
                    springs.ends.size(), 100 * fit.error_before, 100 * fit.error_after, moduli));
    report.lines.push_back(
        fmt::format("Step rate {:.0f} Hz before the fit, {:.0f} Hz after ({:.0f} Hz without dampers).",
                    fit.rate_before_hz, springs.stable_rate_hz, pi * springs.top_frequency_hz));
}

/// Springs are always fitted to the finite elements of the free body. One solve serves both where it can.
Status solve(Asset& asset, const Problem& problem, Sidework& side, Report& report) {
    const bool shared = problem.description.model == Model::fem && problem.clamping.clamps.empty();
    Problem main = problem;
    if (shared) {
        main.wanted.least = std::max(main.wanted.least, fitted_modes);
        main.wanted.most = std::max(main.wanted.most, fitted_modes);
    }
    const auto fit_apart = [&]() -> Status {
        const Problem free{asset,
                           problem.options,
                           problem.elasticity,
                           {},
                           Wanted::lowest(fitted_modes),
                           {},
                           [](std::string_view, double) {},
                           problem.medium};
        const Result<Vibration> vibration = fem_modes(free);
        TETRACHORD_TRY(vibration);
        fit_springs(asset, problem, *vibration, report);
        return {};
    };
    if (asset.springs.empty() && problem.description.model == Model::springs) TETRACHORD_TRY(fit_apart());
    Result<Vibration> vibration = Vibration();
    parallel::invoke({[&] { vibration = solvers[static_cast<int>(problem.description.model)](main); },
                      [&] { Sidework::finish(side.beside_modes); }});
    TETRACHORD_TRY(vibration);
    store_modes(asset, problem, *vibration);
    const std::string estimate = vibration->errors.empty() ? ""
                                                           : fmt::format("; pitch within about {:.2f}%",
                                                                         100 * asset.modes.error_estimate);
    report.lines.push_back(fmt::format("{} modes from {}, {} unknowns{}.", asset.modes.count(),
                                       vibration->made_of, vibration->spectrum.unknowns, estimate));
    store_description(problem.description, asset);
    if (!asset.springs.empty()) return {};
    problem.progress("fitting springs", 1);
    if (!shared) return fit_apart();
    parallel::invoke({[&] { Sidework::finish(side.beside_springs); },
                      [&] { fit_springs(asset, problem, *vibration, report); }});
    return {};
}

Status cook_mechanics(Asset& asset, const Problem& problem, Sidework& side, Report& report) {
    const Solved now = solved_for(problem);
    const Solved& before = asset.modes.solved;
    if (before.recipe == now.recipe && std::min({before.size, before.young, before.density}) > 0 &&
        !asset.springs.empty()) {
        std::erase_if(asset.modes.warnings, is_range_warning);
        rescale_mechanics(asset, now);
    } else {
        asset.springs = {};
        asset.modes = {.solved = now};
        asset.coverage = {};
    }
    report.rescaled = has_all(asset, problem.wanted);
    if (report.rescaled) {
        drop_unwanted(asset, problem.wanted);
        store_description(problem.description, asset);
        report.lines.push_back(
            fmt::format("{} modes and the springs rescaled, with no eigensolve.", asset.modes.count()));
    } else if (asset.solid.empty() || asset.lattice.empty()) {
        return Error::of("this needs a new solve, but the asset was stripped of its solid",
                         "Cook it again from its source with tetconvert");
    } else {
        TETRACHORD_TRY(solve(asset, problem, side, report));
    }
    if (const std::string warning = range_warning(asset, problem.options); !warning.empty())
        asset.modes.warnings.push_back(warning);
    return {};
}

/// Rescales the modes to the fitted stiffness, and solves any more that it makes audible. A new Poisson's
/// ratio is only an estimate until the modes are solved for it, so the fit is then made again.
Status fit_to_recording(Asset& asset, const Problem& problem, Matcher& matcher, Sidework& side,
                        Report& report) {
    const auto catch_up = [&](bool solve_anew) -> Status {
        Result<Problem> fitted = pose(asset, problem.options);
        TETRACHORD_TRY(fitted);
        fitted->progress = stage_of(problem.progress, 1, 1);
        if (!solve_anew) rescale_mechanics(asset, solved_for(*fitted));
        return cook_mechanics(asset, *fitted, side, report);
    };
    const double poisson = asset.material.poisson;
    TETRACHORD_TRY(matcher.fit_stiffness());
    if (std::abs(asset.material.poisson - poisson) > slight_poisson_change && !asset.solid.empty()) {
        TETRACHORD_TRY(catch_up(true));
        TETRACHORD_TRY(matcher.fit_stiffness());
    }
    return catch_up(false);
}

/// These depend on the shape alone, so any that the asset has are kept. A stripped asset has only its
/// Surface.
void cook_shape(Asset& asset) {
    const Surface& surface = asset.surface;
    const auto surface_and_air = [&] {
        if (surface.empty()) asset.surface = make_surface(asset);
        if (!asset.air.empty()) return;
        asset.air = solve_air(
            asset.solid.empty()
                ? TriangleMesh{{surface.positions.begin(), surface.positions.end()}, surface.triangles}
                : boundary_mesh(asset.solid.mesh),
            surface);
    };
    const auto collision = [&] {
        if (!asset.collision.empty() || asset.solid.empty()) return;
        const TriangleMesh& envelope = asset.wall.envelope;
        asset.collision =
            cook_collision(envelope.triangles.empty() ? boundary_mesh(asset.solid.mesh) : envelope);
    };
    parallel::invoke({surface_and_air, collision});
}

/// From the modes to what is heard of them: radiation, the designer's edits and the tail.
Status cook_sound(Asset& asset, const Problem& problem, std::vector<Match::Edit> edits, Matcher& matcher,
                  const Progress& progress, Report& report) {
    if (!asset.air.empty()) {
        report.lines.push_back(fmt::format("Air modes: {}, from {:.0f} Hz; hollows: {}.", asset.air.count(),
                                           asset.air.modes.front().frequency_hz, asset.air.hollows.size()));
    }
    TETRACHORD_TRY(matcher.tune_frequencies());
    const AcousticsReport heard = cook_acoustics(
        asset, [&](double share) { progress("solving radiation", share); },
        [&](std::span<Partial> modes) { matcher.tune_decays(modes); });
    report.match = matcher.lines;
    if (!edits.empty() && edits.back().mode >= asset.modes.count()) {
        report.match.push_back(
            fmt::format("Mode {} is not among the {} that are solved, so its edit does nothing.",
                        edits.back().mode + 1, asset.modes.count()));
    }
    apply_edits(asset, std::move(edits));
    report.lines.push_back(fmt::format("{} modes ring as {} resonators: {} merged, {} never heard.",
                                       heard.modes, heard.resonators, heard.merged, heard.dropped));
    const ShellWall shell = problem.description.model == Model::shell ? shell_wall(problem) : ShellWall();
    asset.tail = problem.options.tail ? cook_tail(asset, shell) : Tail();
    if (!asset.tail.empty()) {
        report.lines.push_back(
            fmt::format("About {:.0f} more modes, from {:.0f} Hz up, ring as a tail of {} resonators.",
                        asset.tail.mode_count(), asset.tail.edges_hz.front(), asset.tail.resonators.size()));
    }
    return {};
}

}  // namespace

std::string Options::recipe() const {
    return fmt::format("{} {} {} {} {} {}", modes, tolerance, effort, strip, tail, object.recipe());
}

Result<Report> cook(Asset& asset, const Options& options, const Progress& progress) {
    use_one_thread();
    Result<Problem> problem = pose(asset, options);
    TETRACHORD_TRY(problem);
    problem->progress = stage_of(progress, 0, 0.65);
    Report report;
    std::vector<Match::Edit> edits = options.object.edits.laid_over(std::exchange(asset.match.edits, {}));
    Matcher matcher(asset, options.object.match);
    // A material that starts too stiff may have put the recorded modes out of hearing.
    if (matcher.is_new() && options.modes == 0 && !asset.solid.empty()) problem->wanted.least = fitted_modes;

    Report sound;
    Status sounded;
    const auto radiate = [&] {
        sounded =
            cook_sound(asset, *problem, std::move(edits), matcher, stage_of(progress, 0.7, 0.97), sound);
    };
    // A new match changes the material and the modes after they are solved, so its sound has to wait.
    Sidework side{[&] { cook_shape(asset); }, matcher.is_new() ? parallel::Task() : radiate};
    TETRACHORD_TRY(cook_mechanics(asset, *problem, side, report));
    Sidework::finish(side.beside_modes);
    if (matcher.is_new()) {
        TETRACHORD_TRY(fit_to_recording(asset, *problem, matcher, side, report));
        radiate();
        set_damping(asset);
    }
    Sidework::finish(side.beside_springs);
    TETRACHORD_TRY(sounded);
    report.lines.insert(report.lines.end(), sound.lines.begin(), sound.lines.end());
    report.match = std::move(sound.match);
    if (options.strip) {
        asset.solid = {};
        asset.wall.envelope = {};
        asset.parts.of_tets = {};
        asset.facts.repair_sites = {};
    }
    return report;
}

}  // namespace tetrachord::springgen
