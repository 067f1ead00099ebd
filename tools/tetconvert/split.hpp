// --split: a job for each top-level object of a file.
#pragma once

#include <memory>
#include <mutex>

#include "tools/batch/jobs.hpp"
#include "tools/tetconvert/import/source.hpp"

namespace tetrachord::convert {

/// From pack.tetc to pack_Chair.tetc and so on. Names are cut down to what is safe in a file's, and numbered
/// where two would be the same.
[[nodiscard]] std::vector<batch::Job> jobs_by_object(const batch::Job& whole,
                                                     std::span<const std::string> names);

/// Keeps the file that was read last, so that the jobs of its objects do not each parse it. Any thread.
class LatestSource {
public:
    Result<Source> read(const Path& file, const std::atomic<bool>* cancel);

private:
    std::mutex mutex_;
    Path file_;
    std::optional<Result<Source>> source_;
    std::vector<Path> inputs_;  // for each job's own log
};

}  // namespace tetrachord::convert
