// The command-line flags of a program that cooks batches.
#pragma once

#include "formats/os/ledger.hpp"
#include "formats/os/program.hpp"
#include "tools/batch/batch.hpp"

namespace tetrachord::batch {

/// Must outlive the parse, which writes into it.
class Flags {
public:
    Flags(CLI::App& app, const std::string& input_help, const std::string& output_help) : app_(app) {
        settings_.program = app.get_name();
        app.add_option("input", inputs_, input_help)->required()->type_name("INPUT");
        app.add_option("-o,--output", output_, output_help)->type_name("FILE.tetc|DIR");
        app.add_option("-j,--jobs", settings_.threads, "Cook N at once (default: one for each core)")
            ->type_name("N")
            ->check(CLI::Range(1, 1024).description(""));
        app.add_flag("--json", settings_.json, "Print one line of JSON for each input");
        app.add_flag("-q,--quiet", settings_.quiet, "Print only errors and warnings");
    }
    Flags(const Flags&) = delete;
    Flags& operator=(const Flags&) = delete;

    /// Does the work for every input, and returns the exit status. Folders are searched for the `extensions`.
    /// `read_inputs` reads all that a job would. It is run ahead of the work where one job might otherwise
    /// replace a file that a later one needs.
    [[nodiscard]] int run(std::span<const std::string_view> extensions, const Work& work,
                          const std::function<void(const Job&)>& read_inputs = {}) const {
        const Result<std::vector<Job>> jobs = gather_jobs(inputs_, output_, extensions);
        if (!jobs) return report(app_, jobs.error(), exit_usage);
        if (read_inputs && jobs->size() > 1 && std::ranges::any_of(*jobs, replaces_other_than_asset))
            std::ranges::for_each(*jobs, read_inputs);
        if (const Status own = settings_.json ? claim_standard_output() : Status(); !own)
            return report(app_, own.error(), exit_usage);
        return run_jobs(*jobs, settings_, work);
    }

private:
    const CLI::App& app_;
    std::vector<std::string> inputs_;
    std::string output_;
    Settings settings_;
};

}  // namespace tetrachord::batch
