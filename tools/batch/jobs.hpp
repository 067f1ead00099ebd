// From the files and folders on a command line to a list of inputs, each with its output.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/os/files.hpp"

namespace tetrachord::batch {

struct Job {
    Path input;
    Path output;
    std::optional<Error> refusal;      // why the job must not be started
    std::optional<std::size_t> piece;  // which of the input's objects, where each has a job of its own
};

/// Gives the jobs that take the place of an input's one job.
using Expand = std::function<std::vector<Job>(const Job&)>;

/// Folders are searched at every depth for the `extensions` (lower case, with the dot), skipping hidden
/// names. `output` is a .tetc file, or a folder under which the tree is mirrored, or empty to write beside
/// each input. Inputs that would share an output are all refused. An error means wrong usage.
Result<std::vector<Job>> gather_jobs(std::span<const std::string> inputs, const std::string& output,
                                     std::span<const std::string_view> extensions, const Expand& expand = {});

/// Call it once the job's inputs are read, and before it cooks. Refuses an output that is unwritable or is an
/// input of the batch, unless it is the job's own input under the same name: a cook in place.
Status prepare_output(const Job& job);

/// Whether a file stands at the job's output that no cook wrote, and so may be something that a source names.
[[nodiscard]] bool replaces_other_than_asset(const Job& job);

}  // namespace tetrachord::batch
