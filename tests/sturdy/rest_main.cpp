// `./dev rest`.
#include <set>

#include "formats/os/program.hpp"
#include "tests/sturdy/rest.hpp"
#include "tests/support/signal.hpp"

int main(int argc, char** argv) {
    using namespace tetrachord;
    CLI::App app("Drops soft bodies, and checks that each falls silent with no voice reset.", "rest");
    std::string folder;
    double seconds = 120;
    int count = 24;
    std::uint64_t seed = 1;
    app.add_option("folder", folder, "Its meshes, as 0.3 m of rubber, in place of the seeded shapes")
        ->check(CLI::ExistingDirectory);
    app.add_option("--seconds", seconds, "Simulated, for each (default 120)")->check(between(2, 1e6));
    app.add_option("--count", count, "Seeded shapes (default 24)")->check(between(1, 1e6));
    app.add_option("--seed", seed, "Default 1");
    return run_program(app, argc, argv, [&] {
        int failures = 0;
        const auto attempt = [&](const std::string& name, const std::string& keys, const Path& mesh) {
            try {
                const test::RestReport report = test::leave_to_rest(keys, seconds, mesh);
                const bool passed = report.silent && report.resets == 0;
                failures += passed ? 0 : 1;
                fmt::print("{:8}{}: peak {:.0f} dBFS, last heard at {:.1f} s, {} resets\n",
                           passed ? "ok" : "FAILED", name, test::to_db(report.peak),
                           report.last_sound_seconds, report.resets);
            } catch (const std::runtime_error& refusal) {
                fmt::print("{:8}{}\n", "refused", refusal.what());
            }
            std::fflush(stdout);
        };
        if (folder.empty()) {
            Random random(seed);
            for (int i = 0; i < count; ++i) {
                const std::string keys = test::thin_soft_body(random);
                attempt(keys, keys, {});
            }
        } else {
            for (const Path& mesh : std::set<Path>(std::filesystem::directory_iterator(folder), {}))
                attempt(mesh.filename().string(), "mesh = options.mesh, size = 0.3, kind = 'soft'",
                        absolute(mesh));
        }
        return failures == 0 ? 0 : exit_failed;
    });
}
