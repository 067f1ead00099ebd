// Runs a list of cooks side by side, and tells the user how they went.
#pragma once

#include <atomic>
#include <functional>
#include <string_view>

#include "tools/batch/jobs.hpp"

namespace tetrachord::batch {

/// What a job that succeeded has to say.
struct Done {
    bool up_to_date = false;
    std::string summary;             // a few words, shown after the output's name
    std::vector<std::string> lines;  // sentences, shown below it
    std::vector<std::string> warnings;
    std::vector<std::string> details;  // of the solvers, shown with -v
    std::string printed;               // for standard output, in the order of the jobs
};

struct Options {
    std::string program;   // heads the error messages
    unsigned threads = 0;  // 0 for one a core
    bool json = false;     // one line for each job on standard output, in the order of the jobs
    bool quiet = false;    // only errors and warnings
    bool verbose = false;
    Path depfile;       // where to list the files that each job read; empty for nowhere
    bool scan = false;  // the jobs only read, and the depfile also lists what they looked for in vain
    std::function<void(const Job&, const Result<Done>&)> finished;  // called for one job at a time
};

/// Told what a job is about to do, and roughly what share of it is done.
using Progress = std::function<void(std::string_view stage, double share)>;

/// Does one job, on any thread. An exception fails that job alone.
using Work = std::function<Result<Done>(const Job&, const Progress&)>;

/// Returns the exit status. After Ctrl-C or a request to terminate, it gives the jobs a moment to stop their
/// children and then ends the process by that signal.
[[nodiscard]] int run_jobs(std::span<const Job> jobs, const Options& options, const Work& work);

/// True once the batch has been told to stop; for Command::cancel.
[[nodiscard]] const std::atomic<bool>& interrupted();

}  // namespace tetrachord::batch
