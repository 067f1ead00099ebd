// What tetconvert costs: on a generated scan at two densities, and over a folder beside TetGen alone.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "formats/asset.hpp"
#include "tests/bench/bench.hpp"
#include "tests/support/meshes.hpp"
#include "tests/support/workspace.hpp"
#include "tools/tetconvert/import/import.hpp"
#include "tools/tetconvert/mesh/tetgen.hpp"

using namespace tetrachord;

namespace {

/// A lumpy ring of 4 n^2 triangles, with a scanner's noise.
TriangleMesh scanned_ring(Index n) {
    TriangleMesh mesh;
    const auto number = [n](Index i, Index j) { return i % (2 * n) * n + j % n; };
    for (Index i = 0; i < 2 * n; ++i) {
        for (Index j = 0; j < n; ++j) {
            const double u = pi * i / n;
            const double v = 2 * pi * j / n;
            const double tube =
                0.04 + 0.006 * std::sin(7 * u) * std::cos(3 * v) + 2e-5 * std::sin(1.0 * square(i + 7 * j));
            const double radius = 0.1 + tube * std::cos(v);
            mesh.vertices.emplace_back(radius * std::sin(u), tube * std::sin(v), radius * std::cos(u));
            mesh.triangles.push_back({number(i, j), number(i + 1, j), number(i + 1, j + 1)});
            mesh.triangles.push_back({number(i, j), number(i + 1, j + 1), number(i, j + 1)});
        }
    }
    return mesh;
}

void bench_scans() {
    const test::Workspace work;
    double smaller_seconds = 0;
    for (const Index n : {224, 708}) {
        work.write("scan.obj", test::to_obj(scanned_ring(n)));
        const Outcome outcome = work.run({"tetconvert", "scan.obj", "--mesh-only"});
        if (!outcome.succeeded()) throw std::runtime_error(outcome.err);
        bench::print_row(fmt::format("tetconvert --mesh-only, scan of {:.1f} M triangles", 4e-6 * n * n),
                         fmt::format("{:.1f} s, {:.0f} MB", outcome.cpu_seconds, outcome.peak_memory / 1e6),
                         smaller_seconds > 0 ? "a tenth as many" : "",
                         smaller_seconds > 0
                             ? fmt::format("{:.1f} times the time", outcome.cpu_seconds / smaller_seconds)
                             : "");
        smaller_seconds = outcome.cpu_seconds;
    }
}

/// Whether TetGen meshes the surface once its identical vertices are joined.
bool tetgen_manages(const convert::Source& source) {
    const std::vector<Index> same = first_at_same_point(source.positions);
    TriangleMesh surface{.triangles = std::vector<Triangle>(source.faces.size())};
    for (std::size_t i = 0; i < source.corners.size(); ++i)
        surface.triangles[i / 3][i % 3] = same[source.corners[i].position];
    surface.vertices = keep_used(source.positions, surface.triangles);
    return static_cast<bool>(convert::run_tetgen(test::program_path("tetgen"), surface, nullptr));
}

void bench_folder(const Path& folder) {
    const test::Workspace work;
    std::vector<double> seconds;
    std::vector<double> tets;
    std::size_t surfaces = 0;
    std::size_t by_tetgen = 0;
    double least_angle = 180;
    for (const Path& file : std::filesystem::directory_iterator(folder)) {
        const Result<convert::Source> source = convert::read_source(file);
        if (!source) continue;
        ++surfaces;
        by_tetgen += tetgen_manages(*source) ? 1 : 0;
        const Outcome outcome =
            work.run({"tetconvert", file.string(), "--size", "0.3", "--mesh-only", "-o", "a.tetc"});
        if (!outcome.succeeded()) continue;
        const Asset asset = test::must(load_asset(work / "a.tetc"));
        seconds.push_back(outcome.cpu_seconds);
        tets.push_back(asset.facts.solid_tets);
        least_angle = std::min(least_angle, min_dihedral_deg(asset.lattice.mesh));
    }
    if (seconds.empty()) return;
    bench::print_row("tetconvert, surfaces meshed", fmt::format("{} of {}", seconds.size(), surfaces),
                     fmt::format("TetGen alone: {}", by_tetgen));
    bench::print_row(
        "tetconvert --mesh-only, median and worst",
        fmt::format("{:.2f} s, {:.1f} s", bench::percentile(seconds, 0.5), bench::percentile(seconds, 1)));
    bench::print_row("tets in the solid, median and most",
                     fmt::format("{}, {}", bench::percentile(tets, 0.5), bench::percentile(tets, 1)));
    bench::print_row("least dihedral angle of any lattice", fmt::format("{:.1f} degrees", least_angle));
}

}  // namespace

int main(int argc, char** argv) {
    bench_scans();
    if (const std::optional<Path> folder = bench::mesh_folder(argc, argv)) bench_folder(*folder);
}
