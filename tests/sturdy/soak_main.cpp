// `./dev soak`.
#include "formats/os/program.hpp"
#include "tests/sturdy/soak.hpp"

int main(int argc, char** argv) {
    using namespace tetrachord;
    CLI::App app("Plays the playground with random shots, and checks memory, numbers and silence.", "soak");
    test::SoakPlan plan{.progress = [](const std::string& line) { fmt::print(stderr, "{}\n", line); }};
    app.add_option("seconds", plan.seconds, "Simulated (default 3600)")->check(between(4, 1e6));
    app.add_option("--rate", plan.shots_per_second, "Shots a second (default 1)")->check(between(0.01, 60));
    app.add_option("--seed", plan.seed, "Default 1");
    return run_program(app, argc, argv, [&] {
        const test::SoakReport report = test::soak(plan);
        fmt::print("{}", report.summary());
        for (const std::string& fault : report.faults()) fmt::print("FAILED: {}\n", fault);
        return report.faults().empty() ? 0 : exit_failed;
    });
}
