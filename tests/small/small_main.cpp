// `./dev small`.
#include <tetrachord.h>

#include "formats/os/asset_files.hpp"
#include "formats/os/program.hpp"
#include "formats/rescaled.hpp"
#include "tests/bench/bench.hpp"
#include "tests/small/likeness.hpp"
#include "tests/support/workspace.hpp"
#include "tools/springgen/compact/compact.hpp"
#include "tools/springgen/springgen.hpp"

namespace tetrachord::test {
namespace {

constexpr std::size_t most_bytes = 128'000;
constexpr double most_db = 2;

/// The median, with every model kept, so that each gets fresh memory.
double load_milliseconds(std::span<const std::byte> bytes) {
    std::array<TcPreparedModel*, 15> models{};
    std::vector<double> times;
    times.reserve(models.size());
    for (TcPreparedModel*& model : models)
        times.push_back(1000 *
                        bench::cpu_seconds([&] { tc_prepare_model(bytes.data(), bytes.size(), &model); }));
    std::ranges::for_each(models, tc_release_prepared_model);
    return bench::percentile(times, 0.5);
}

bool measure(const Path& file, int strikes) {
    const Asset whole = must(load_asset(file));
    const std::vector<std::byte> bytes = must(springgen::encode_for(springgen::Use::sound, whole));
    const Asset small = must(decode_asset(bytes));
    const Difference difference = strike_difference(whole, small, strikes);
    const bool passed = bytes.size() <= most_bytes && difference.rms <= most_db;
    fmt::print("{:7}{:24} {:5} {:8} {:8} {:7} {:7.2f} {:6.2f} {:6.2f} {:6.2f} {:8.2f}\n",
               passed ? "ok" : "FAILED", file.stem().string(), whole.modes.count(),
               small.surface.positions.size(), file_size(file), bytes.size(), load_milliseconds(bytes),
               difference.rms, difference.worst, difference.hosted, difference.audition);
    std::fflush(stdout);
    return passed;
}

/// What tc_vary_model makes of the small asset, beside a new cook.
bool vary(const Path& file, int strikes) {
    const Asset whole = must(load_asset(file));
    const Asset small = must(decode_asset(must(springgen::encode_for(springgen::Use::sound, whole))));
    bool passed = true;
    for (const auto& [scale, speed] : {std::pair(0.5, 1.0), {2, 1}, {1, 0.7}, {1, 0.3}}) {
        Material material = whole.material;
        material.young *= square(speed);
        const double size = scale * longest_side(whole.facts);
        Asset cooked = whole;
        must(springgen::set_material(cooked, material));
        springgen::resize(cooked, size);
        must(springgen::cook(cooked));
        const Asset varied = rescaled(small, material, size);
        const Difference difference = strike_difference(cooked, varied, strikes);
        double pitch = 0;
        double decay = 0;
        for (std::size_t mode = 0;
             mode < std::min({cooked.modes.count(), varied.modes.count(), std::size_t{10}}); ++mode) {
            pitch = std::max(
                pitch, std::abs(varied.modes.frequencies_hz[mode] / cooked.modes.frequencies_hz[mode] - 1));
            decay = std::max<double>(
                decay, std::abs(varied.acoustics.decay_rates[mode] / cooked.acoustics.decay_rates[mode] - 1));
        }
        const bool near = pitch <= 0.01 && decay <= 0.2 && std::abs(difference.level) <= 3;
        fmt::print("{:7}{:24} {:5} {:5} {:7.2f} {:7.1f} {:8.1f} {:6.1f}\n", near ? "ok" : "FAILED",
                   file.stem().string(), scale, speed, 100 * pitch, 100 * decay, difference.level,
                   difference.hosted);
        std::fflush(stdout);
        passed = passed && near;
    }
    return passed;
}

}  // namespace
}  // namespace tetrachord::test

int main(int argc, char** argv) {
    using namespace tetrachord;
    CLI::App app("Makes whole assets small, as --for sound does, and measures what that costs.", "small");
    std::string folder;
    int strikes = 24;
    app.add_option("folder", folder, "Of whole assets")->required()->check(CLI::ExistingPath);
    app.add_option("--strikes", strikes, "On each (default 24)")->check(between(1, 1e6));
    bool varying = false;
    app.add_flag("--vary", varying, "Compare other sizes and wave speeds with new cooks");
    return run_program(app, argc, argv, [&] {
        fmt::print("{:31} {}\n", "",
                   varying ? "scale speed pitch % decay % level dB rms dB"
                           : "modes vertices    whole   small load ms rms dB  worst hosted audition");
        bool passed = true;
        for (const Path& file : test::must(asset_files(folder)))
            passed = (varying ? test::vary : test::measure)(file, strikes) && passed;
        return passed ? 0 : exit_failed;
    });
}
