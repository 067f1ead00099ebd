// The command-line flags of a program that cooks batches.
#pragma once

#include "formats/os/ledger.hpp"
#include "formats/os/output_file.hpp"
#include "formats/os/program.hpp"
#include "tools/batch/batch.hpp"

namespace tetrachord::batch {

/// Must outlive the parse, which writes into it.
class Flags {
public:
    Flags(CLI::App& app, const std::string& input_help, const std::string& output_help) : app_(app) {
        options_.program = app.get_name();
        app.add_option("input", inputs_, input_help)->required()->type_name("INPUT");
        app.add_option("-o,--output", output_, output_help)->type_name("FILE.tetc|DIR");
        app.add_option("-j,--jobs", options_.threads,
                       "Use N cores, for as many cooks at once or for fewer (default: all)")
            ->type_name("N")
            ->check(CLI::Range(1, 1024).description(""));
        app.add_flag("--json", options_.json, "Print one line of JSON for each input");
        app.add_flag("-q,--quiet", options_.quiet, "Print only errors and warnings");
        app.add_flag("-v,--verbose", options_.verbose, "Print the meshers' and solvers' details too");
    }
    Flags(const Flags&) = delete;
    Flags& operator=(const Flags&) = delete;

    [[nodiscard]] Options& options() { return options_; }

    /// Adds --depfile and --scan. `run` then needs its `read_inputs`.
    void offer_depfile() {
        CLI::Option* depfile =
            app_.add_option_function<std::string>(
                    "--depfile", [this](const std::string& name) { options_.depfile = name; },
                    "List the files that each cook read, in Make's syntax")
                ->type_name("FILE");
        app_.add_flag("--scan", options_.scan,
                      "Cook nothing, and also list the files that were looked for in vain")
            ->needs(depfile);
    }

    /// Does the work for every input, and returns the exit status. Folders are searched for the `extensions`.
    /// `read_inputs` reads all that a job would. It is run ahead of the work where one job might otherwise
    /// replace a file that a later one needs.
    [[nodiscard]] int run(std::span<const std::string_view> extensions, const Work& work,
                          const std::function<Status(const Job&)>& read_inputs = {},
                          const Expand& expand = {}) const {
        const Result<std::vector<Job>> jobs = gather_jobs(inputs_, output_, extensions, expand);
        if (!jobs) return report(app_, jobs.error(), exit_usage);
        if (read_inputs && jobs->size() > 1 && std::ranges::any_of(*jobs, replaces_other_than_asset)) {
            for (const Job& job : *jobs) std::ignore = read_inputs(job);  // the job itself reports a fault
        }
        if (const Status own = options_.json ? claim_standard_output() : Status(); !own)
            return report(app_, own.error(), exit_usage);
        if (const Status own =
                options_.depfile.empty() ? Status() : tetrachord::prepare_output(options_.depfile);
            !own)
            return report(app_, own.error(), exit_usage);
        if (!options_.scan) return run_jobs(*jobs, options_, work);
        return run_jobs(*jobs, options_, [&](const Job& job, const Progress&) -> Result<Done> {
            TETRACHORD_TRY(read_inputs(job));
            return Done{.summary = "scanned"};
        });
    }

private:
    CLI::App& app_;
    std::vector<std::string> inputs_;
    std::string output_;
    Options options_;
};

}  // namespace tetrachord::batch
