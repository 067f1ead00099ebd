// --csv: the motion of the traced spring, written as it happens.
#pragma once

#include "formats/os/output_file.hpp"
#include "runtime/script/session.hpp"

namespace tetrachord {

class SpringTrace {
public:
    static constexpr std::size_t max_rows = 2'000'000;  // later ones are left out

    /// With an empty path, it does nothing.
    explicit SpringTrace(Path path) : path_(std::move(path)) {}

    /// After each tick. It forgets what came before a reload, or before the spring was last built.
    Status record(Session& session);

    /// Fails if no spring was traced, or if `record` has failed.
    Status commit(Session& session);

private:
    Status append_rows(Session& session);

    Path path_;
    std::optional<OutputFile> file_;  // while a spring is traced
    std::pair<int, int> source_;      // the session's generation, and the number of the trace within it
    std::size_t rows_ = 0;
    std::uint64_t bytes_ = 0;
    Status status_;
};

}  // namespace tetrachord
