// The eigensolver beside Spectra and CalculiX, and whole cooks of a folder of meshes.
#include <fmt/core.h>

#include <cmath>
#include <set>
#include <sstream>

#include "formats/os/text.hpp"
#include "tests/bench/bench.hpp"
#include "tests/bench/springgen/spectra_peer.hpp"
#include "tests/support/meshes.hpp"
#include "tests/support/workspace.hpp"
#include "tools/springgen/fem/elements.hpp"

namespace tetrachord::springgen {
namespace {

constexpr std::size_t compared_modes = 100;
constexpr std::size_t rigid_modes = 6;

/// From the first table of a .dat file, whose rows are: mode, omega^2, omega, hertz, imaginary part.
std::vector<double> calculix_frequencies(const std::string& dat) {
    std::vector<double> hz;
    std::istringstream lines(dat);
    for (std::string line; hz.size() < rigid_modes + compared_modes && std::getline(lines, line);) {
        std::array<double, 4> row{};
        std::istringstream words(line);
        if (words >> row[0] >> row[1] >> row[2] >> row[3]) hz.push_back(row[3]);
    }
    if (hz.size() != rigid_modes + compared_modes) throw std::runtime_error("CalculiX gave too few modes");
    return {hz.begin() + rigid_modes, hz.end()};
}

struct Solve {
    double seconds = 0;
    std::vector<double> hz;
};

Solve solve_with_calculix(const Asset& bar) {
    const test::Workspace folder;
    test::must(save_asset(folder / "bar.tetc", bar));
    folder.run_ok({"tetview", "bar.tetc", "--export", "bar.inp"});
    const std::string exported = folder.read("bar.inp");  // its step is replaced by one that writes no shapes
    folder.write("bar.inp",
                 fmt::format("{}*STEP\n*FREQUENCY\n{}\n*END STEP\n",
                             exported.substr(0, exported.find("*STEP")), rigid_modes + compared_modes));
    const Outcome peer = folder.run({"env", "OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1", "ccx", "bar"});
    return {peer.cpu_seconds, calculix_frequencies(folder.read("bar.dat"))};
}

/// Every time includes assembly, the factorisation and the shapes. Errors are against the tightest solve at
/// hand.
void compare_eigensolvers() {
    const Asset bar = test::mesh_only_asset(test::box_tets({0.3, 0.04, 0.01}, {56, 8, 3}));
    const auto assemble = [&] {
        return Elements(bar.solid.mesh)
            .assemble({{{Elasticity(bar.material, DVec3(0)), bar.material.density}}});
    };
    Spectrum spectrum;
    const double seconds =
        bench::cpu_seconds([&] { spectrum = solve_spectrum(assemble(), Wanted::lowest(compared_modes)); });
    const Solve ours{seconds, spectrum.frequencies_hz};

    std::vector<std::pair<std::string, Solve>> peers;
#ifdef TETRACHORD_SPECTRA
    // Its default tolerance, and the residual at which ours stops.
    for (const double tolerance : {1e-10, 1e-2}) {
        Solve solve;
        solve.seconds = bench::cpu_seconds([&] {
            solve.hz = bench::spectra_frequencies(assemble(), rigid_modes + compared_modes, tolerance);
        });
        solve.hz.erase(solve.hz.begin(), solve.hz.begin() + rigid_modes);
        peers.emplace_back(fmt::format("Spectra with CHOLMOD to {:g}", tolerance), solve);
    }
#endif
    if (find_program("ccx")) peers.emplace_back("CalculiX", solve_with_calculix(bar));

    const std::string work = fmt::format("{} modes, {} unknowns", compared_modes, spectrum.unknowns);
    if (peers.empty())
        return bench::print_row(work, fmt::format("{:.2f} s", seconds), "no peer is installed");
    const Solve& reference = peers.front().second;
    const auto figures = [&](const Solve& solve) {
        double worst = 0;
        for (std::size_t mode = 0; mode < compared_modes; ++mode)
            worst = std::max(worst, std::abs(solve.hz[mode] / reference.hz[mode] - 1));
        return fmt::format("{:.2f} s, {}", solve.seconds,
                           &solve == &reference ? "the reference" : fmt::format("error {:.0e}", worst));
    };
    for (const auto& [name, solve] : peers) {
        bench::print_row(work, figures(ours), fmt::format("{}: {}", name, figures(solve)),
                         fmt::format("{:.1f} times faster", solve.seconds / seconds));
    }
}

bench::Cost cook_of_bar(int times) {
    const test::Workspace folder;
    const TetMesh bar = test::box_tets({0.3, 0.04, 0.01}, {times == 1 ? 27 : 54, 5, times == 1 ? 1 : 5});
    test::must(save_asset(folder / "bar.tetc", test::mesh_only_asset(bar)));
    const Outcome cook = folder.run({"springgen", "bar.tetc", "--modes", "30", "--tolerance", "0.2"});
    if (!cook.succeeded()) throw std::runtime_error(cook.err);
    return {1e3 * cook.cpu_seconds, 1e-6 * static_cast<double>(cook.peak_memory)};
}

void print_spread(const std::string& work, const std::vector<double>& samples, const char* unit) {
    bench::print_row(work, fmt::format("median {:.2f}, worst {:.2f} {}", bench::percentile(samples, 0.5),
                                       bench::percentile(samples, 1), unit));
}

void sweep(const Path& meshes) {
    std::set<Path> files;
    for (const auto& entry : std::filesystem::directory_iterator(meshes)) {
        const std::string extension = lower_case(entry.path().extension().string());
        if (extension == ".obj" || extension == ".ply" || extension == ".stl")
            files.insert(absolute(entry.path()));
    }
    const test::Workspace folder;
    std::vector<double> seconds, gigabytes, load_ms, errors;
    for (const Path& file : files) {
        const Outcome cook = folder.run({"tetconvert", file.string(), "--size", "0.3", "--material", "steel",
                                         "--force", "-o", "cooked.tetc"});
        if (!cook.succeeded()) continue;
        seconds.push_back(cook.cpu_seconds);
        gigabytes.push_back(static_cast<double>(cook.peak_memory) / 1e9);
        Asset asset;
        load_ms.push_back(
            1e3 * bench::cpu_seconds([&] { asset = test::must(load_asset(folder / "cooked.tetc")); }));
        errors.push_back(100 * asset.modes.error_estimate);
    }
    bench::print_row("Meshes cooked as 0.3 m of steel",
                     fmt::format("{} of {}", seconds.size(), files.size()));
    if (seconds.empty()) return;
    print_spread("  whole cook", seconds, "s");
    print_spread("  memory", gigabytes, "GB");
    print_spread("  estimated error of pitch", errors, "%");
    print_spread("  loading the asset", load_ms, "ms");
}

}  // namespace
}  // namespace tetrachord::springgen

int main(int argc, char** argv) {
    using namespace tetrachord;
    springgen::compare_eigensolvers();
    bench::report_scaling("springgen, a bar of 810 tets", springgen::cook_of_bar);
    springgen::sweep(bench::mesh_folder(argc, argv).value_or(test::source_folder() / "assets/source/meshes"));
}
