// Finite elements on the solid. Each separate part is an eigenproblem of its own, with its own mesh
// and budget; the parts share only the number of modes that are wanted.
#include <fmt/core.h>

#include <cmath>
#include <numeric>
#include <tuple>

#include "tools/geometry/topology.hpp"
#include "tools/springgen/acoustics/acoustics.hpp"
#include "tools/springgen/fem/adaptive.hpp"
#include "tools/springgen/fem/convergence.hpp"

namespace tetrachord::springgen {
namespace {

/// What is left of the solid must be held by a whole face: about a point or a line it would turn freely.
Status check_clamping(const TetMesh& free, const Clamping& clamping) {
    if (free.tets.empty()) return Error::of("--fix holds the whole object", "Leave part of it free");
    if (clamping.clamps.empty()) return {};
    const std::vector<Triangle> faces = boundary_faces(free);
    for (const Clamp& clamp : clamping.clamps) {
        const auto inside = [&](Index node) { return clamp.distance(free.nodes[node]) <= clamping.slack; };
        if (std::ranges::any_of(faces,
                                [&](const Triangle& face) { return std::ranges::all_of(face, inside); })) {
            continue;
        }
        return Error::of(
            "a region of --fix holds no more of the object than a point or an edge",
            "Give a side some depth, as in top:5%; balls and boxes are in metres from the source's origin");
    }
    return {};
}

/// A face that spans more than this share of a bending wave may hide it. Thin tets lock long before they span
/// half a wave.
constexpr double widest_face_waves = 1.0 / 8;

/// From the first unresolved mode up, the meshes say little of how far there is to go. Those modes are taken
/// to follow as closely as a shell's can, by Weyl's count. It has the body's mean wall, and the area and
/// curvature of those faces of the last mesh that are too wide for its waves.
void cover_unresolved(const Asset& asset, const TetMesh& solved, Vibration& vibration) {
    std::vector<float>& errors = vibration.errors;
    const auto lost = std::ranges::find_if(errors, [](float error) { return error > unresolved_error; });
    if (lost == errors.end()) return;
    constexpr double free_edges = 0.7;  // a free square plate's 25th mode is at 0.78 of Weyl's
    const double speed = std::sqrt(asset.material.young / asset.material.density);
    const double wall = 2 * asset.facts.volume / asset.facts.area;

    // Below its ring frequency, a cylinder's modal density is a plate's times the root of their ratio, and a
    // dome's is less (Szechenyi 1971).
    const TriangleMesh boundary = boundary_mesh(solved);
    const std::vector<double> curvatures = facet_curvatures(boundary);
    const auto spacing_at = [&](double hz) {
        const double widest = widest_face_waves * std::sqrt(pi * wall * speed / (std::numbers::sqrt3 * hz));
        double flat_area = 0;  // of both sides
        for (std::size_t face = 0; face < curvatures.size(); ++face) {
            const auto& [a, b, c] = boundary.triangles[face];
            const std::vector<DVec3>& at = boundary.vertices;
            if (std::max({distance(at[a], at[b]), distance(at[b], at[c]), distance(at[c], at[a])}) < widest)
                continue;
            const double ring_hz = speed * std::abs(curvatures[face]) / pi;
            flat_area += length(vector_area(at, {a, b, c})) * std::sqrt(hz / std::max(hz, ring_hz));
        }
        return free_edges * wall * speed / std::numbers::sqrt3 / (flat_area / 2);
    };
    const std::vector<double>& hz = vibration.spectrum.frequencies_hz;
    const std::size_t first = lost - errors.begin();
    double lowest_hz = first == 0 ? 0 : hz[first - 1] / (1 + errors[first - 1]);
    for (std::size_t mode = first; mode < errors.size(); ++mode) {
        lowest_hz = std::min(lowest_hz + spacing_at(hz[mode]), hz[mode]);
        errors[mode] = std::max(errors[mode], static_cast<float>(hz[mode] / lowest_hz - 1));
    }
}

std::string sharpness(double error) {
    return error < 1 ? fmt::format("{:.1f}% sharp", 100 * error)
                     : fmt::format("{:.1f} times too high", 1 + error);
}

std::vector<std::string> budget_warnings(const Problem& problem, const Vibration& vibration) {
    const std::vector<float>& errors = vibration.errors;
    double pitch_error = 0;
    bool within = true;
    for (std::size_t mode = 0; mode < errors.size(); ++mode) {
        if (mode < pitch_modes) pitch_error = std::max<double>(pitch_error, errors[mode]);
        within &=
            errors[mode] <= error_margin * allowance(problem, mode, vibration.spectrum.frequencies_hz[mode]);
    }
    const bool in_tune = pitch_error <= problem.options.tolerance;
    if (in_tune && within) return {};

    std::string text = "Refinement stopped at its budget: ";
    text += in_tune ? "the pitch is within tolerance"
                    : fmt::format("the lowest modes may be {}, against a tolerance of {:g}%",
                                  sharpness(pitch_error), 100 * problem.options.tolerance);
    if (const double worst = std::ranges::max(errors); worst > pitch_error)
        text += fmt::format(", {} higher modes may be {}", in_tune ? "but" : "and", sharpness(worst));
    text += ". Raise --effort to go on.";
    const auto lost = std::ranges::find_if(errors, [](float error) { return error > unresolved_error; });
    if (lost != errors.end()) {
        text += fmt::format(
            " The mesh is too coarse for the modes from number {} up: ask for fewer with --modes, or for a "
            "thin wall use --model shell.",
            lost - errors.begin() + 1);
    }
    return {text};
}

struct Part {
    TetMesh mesh;
    std::vector<double> frequencies_hz;  // its lowest, as far as they are known; none is flat
    Vibration vibration;
    TetMesh solved;  // its last mesh
};

std::vector<Part> split_parts(const TetMesh& mesh, const std::vector<std::vector<Index>>& members) {
    std::vector<Part> parts(members.size());
    for (std::size_t part = 0; part < parts.size(); ++part) {
        TetMesh& own = parts[part].mesh;
        for (const Index tet : members[part]) own.tets.push_back(mesh.tets[tet]);
        own.nodes = keep_used(std::span<const DVec3>(mesh.nodes), own.tets);
    }
    return parts;
}

void append_part(TetMesh& all, const TetMesh& part) {
    const auto first = static_cast<Index>(all.nodes.size());
    for (const auto& [a, b, c, d] : part.tets)
        all.tets.push_back({first + a, first + b, first + c, first + d});
    all.nodes.insert(all.nodes.end(), part.nodes.begin(), part.nodes.end());
}

/// One coarse solve of all the parts together, to learn which of them have the wanted modes.
void survey(const Problem& problem, std::vector<Part>& parts) {
    const auto volume_of = [](const Part& part) { return moments(part.mesh).volume; };
    const double volume = std::transform_reduce(parts.begin(), parts.end(), 0.0, std::plus<>(), volume_of);
    TetMesh all;
    std::vector<std::size_t> owners;  // of each node
    for (std::size_t part = 0; part < parts.size(); ++part) {
        const double share = volume_of(parts[part]) / volume;
        const Wanted own =
            Wanted::lowest(static_cast<std::size_t>(share * static_cast<double>(problem.wanted.least)));
        const TetMesh mesh = refined_for(problem, parts[part].mesh, {}, first_tet_count(own, share));
        append_part(all, mesh);
        owners.resize(all.nodes.size(), part);
    }
    const Elements elements(all, problem.medium->parts_of(all));
    const Spectrum spectrum = solve_elements(problem, elements);
    for (std::size_t mode = 0; mode < spectrum.count(); ++mode) {
        const auto moves = [&](Index node) { return spectrum.shape(mode, node) != DVec3(0); };
        const auto tet = std::ranges::find_if(
            elements.tets, [&](std::span<const Index> nodes) { return std::ranges::any_of(nodes, moves); });
        if (tet != elements.tets.end())
            parts[owners[tet->front()]].frequencies_hz.push_back(spectrum.frequencies_hz[mode]);
    }
}

/// No wanted mode lies above this.
double highest_wanted_hz(const std::vector<Part>& parts, const Wanted& wanted) {
    std::vector<double> hz;
    for (const Part& part : parts)
        hz.insert(hz.end(), part.frequencies_hz.begin(), part.frequencies_hz.end());
    std::ranges::sort(hz);
    const std::size_t count = wanted.among(hz);
    const double last = count == 0 ? 0 : hz[count - 1];
    return count == wanted.limit(hz) ? last : std::max(last, wanted.max_hz);
}

Vibration vibration_of(Refinement refinement) {
    return {.spectrum = std::move(refinement.spectrum),
            .stencil_at = [elements = std::move(refinement.elements), finder = TetFinder(refinement.mesh)](
                              const DVec3& point) { return elements.stencil(finder.find(point)); },
            .errors = std::move(refinement.errors),
            .strain_shares = std::move(refinement.strain_shares)};
}

/// Fills in the body's frequencies and errors from those of its parts.
void merge_parts(Vibration& body, const Wanted& wanted) {
    std::vector<std::tuple<double, std::size_t, float>> modes;  // frequency, part and error
    Spectrum& spectrum = body.spectrum;
    spectrum.complete_to_hz = std::numeric_limits<double>::infinity();
    for (std::size_t part = 0; part < body.parts.size(); ++part) {
        const Vibration& own = body.parts[part];
        for (std::size_t mode = 0; mode < own.spectrum.count(); ++mode)
            modes.emplace_back(own.spectrum.frequencies_hz[mode], part, own.errors[mode]);
        spectrum.complete_to_hz = std::min(spectrum.complete_to_hz, own.spectrum.complete_to_hz);
        spectrum.unknowns += own.spectrum.unknowns;
    }
    std::ranges::sort(modes);
    for (const auto& [hz, part, error] : modes) {
        body.parts[part].ranks.push_back(spectrum.count());
        spectrum.frequencies_hz.push_back(hz);
        body.errors.push_back(error);
    }
    cover_reordering(spectrum.frequencies_hz, body.errors);
    const std::size_t count = wanted.among(spectrum.frequencies_hz);
    if (count < spectrum.count())
        spectrum.complete_to_hz = std::min(spectrum.complete_to_hz, spectrum.frequencies_hz[count]);
    spectrum.frequencies_hz.resize(count);
    body.errors.resize(count);
}

/// Refines one part, and notes what it found.
void solve_part(const Problem& problem, const Wanted& wanted, const Portion& portion, Part& part) {
    Problem own = problem;
    own.progress = [](std::string_view, double) {};
    own.wanted = wanted;
    Refinement refinement = refine_part(own, part.mesh, portion);
    part.solved = refinement.mesh;
    part.frequencies_hz = refinement.spectrum.frequencies_hz;
    part.vibration = vibration_of(std::move(refinement));
}

void announce(const Problem& problem, std::size_t done, std::size_t parts) {
    problem.progress(fmt::format("solving modes of part {} of {}", done + 1, parts),
                     static_cast<double>(done) / static_cast<double>(parts));
}

/// The body's lowest modes, whichever parts have them. The parts with the most go first, as their refinement
/// lowers the cutoff for the others.
void solve_lowest(const Problem& problem, std::vector<Part>& parts) {
    std::vector<std::size_t> order(parts.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater<>(),
                             [&](std::size_t part) { return parts[part].frequencies_hz.size(); });
    double surveyed = 0;
    for (const Part& part : parts) surveyed += static_cast<double>(part.frequencies_hz.size());

    for (std::size_t done = 0; done < parts.size(); ++done) {
        announce(problem, done, parts.size());
        Part& part = parts[order[done]];
        Wanted own = problem.wanted;
        own.least = 1;
        own.max_hz = highest_wanted_hz(parts, problem.wanted);
        own.least =
            std::min(own.among(part.frequencies_hz), own.most) + (part.frequencies_hz.empty() ? 1 : 0);
        solve_part(problem, own, {static_cast<double>(own.least) / std::max(surveyed, 1.0), own.max_hz},
                   part);
    }
}

/// An equal share of the modes for each part, and never less than its fundamental. The parts with the fewest
/// go first, and leave what they cannot use to the rest. Each also keeps those of the body's lowest that it
/// has.
void solve_shares(const Problem& problem, std::vector<Part>& parts) {
    const Wanted& wanted = problem.wanted;
    const double lowest_hz = highest_wanted_hz(parts, Wanted::lowest(wanted.least));
    std::vector<std::pair<double, std::size_t>> order;
    order.reserve(parts.size());
    for (const Part& part : parts)  // by a plate's modal density
        order.emplace_back(square(area(boundary_mesh(part.mesh))) / moments(part.mesh).volume, order.size());
    std::ranges::sort(order);
    std::size_t left = wanted.most;
    for (std::size_t done = 0; done < parts.size(); ++done) {
        announce(problem, done, parts.size());
        Part& part = parts[order[done].second];
        Wanted own = wanted;
        own.least = std::max<std::size_t>(Wanted{0, wanted.least, lowest_hz}.among(part.frequencies_hz), 1);
        own.most = own.most_below = std::max(left / (parts.size() - done), own.least);
        const double share = static_cast<double>(own.most) / static_cast<double>(wanted.most);
        const double sure = static_cast<double>(std::max(part.frequencies_hz.size(), own.least)) /
                            static_cast<double>(wanted.most);
        solve_part(problem, own, {std::min(share, sure), wanted.max_hz}, part);
        const auto heard = [&](double hz) { return hz >= wanted.min_hz && hz <= wanted.max_hz; };
        left -= std::min<std::size_t>(left, std::ranges::count_if(part.frequencies_hz, heard));
    }
}

Vibration solve_parts(const Problem& problem, std::vector<Part> parts, TetMesh& solved) {
    problem.progress(fmt::format("surveying {} parts", parts.size()), 0);
    survey(problem, parts);
    Wanted wanted = problem.wanted;
    Vibration body;
    body.shared_out = highest_wanted_hz(parts, wanted) < wanted.max_hz;
    if (body.shared_out) {
        solve_shares(problem, parts);
        wanted.most = max_modes;
    } else {
        solve_lowest(problem, parts);
    }
    for (Part& part : parts) {
        append_part(solved, part.solved);
        body.parts.push_back(std::move(part.vibration));
    }
    merge_parts(body, wanted);
    return body;
}

}  // namespace

Result<Vibration> fem_modes(const Problem& problem) {
    const TetMesh mesh = separated(cut_free(problem.asset.solid.mesh, problem.clamping));
    TETRACHORD_TRY(check_clamping(mesh, problem.clamping));
    const std::vector<std::vector<Index>> members = tet_parts(mesh);
    TetMesh solved;
    Vibration vibration;
    if (members.size() == 1) {
        Refinement refinement = refine_part(problem, mesh, {});
        solved = refinement.mesh;
        vibration = vibration_of(std::move(refinement));
        cover_reordering(vibration.spectrum.frequencies_hz, vibration.errors);
    } else {
        vibration = solve_parts(problem, split_parts(mesh, members), solved);
        std::vector<std::size_t> owners(mesh.tets.size());
        for (std::size_t part = 0; part < members.size(); ++part) {
            for (const Index tet : members[part]) owners[tet] = part;
        }
        vibration.part_at = [owners, finder = TetFinder(mesh)](const DVec3& point) {
            return owners[finder.find(point).tet];
        };
    }
    cover_unresolved(problem.asset, solved, vibration);
    vibration.made_of = fmt::format("{} tets", solved.tets.size());
    vibration.warnings = budget_warnings(problem, vibration);
    return vibration;
}

}  // namespace tetrachord::springgen
