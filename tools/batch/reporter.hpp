// Everything that a batch prints. Not for several threads at once.
#pragma once

#include <chrono>
#include <map>

#include "formats/os/system.hpp"
#include "tools/batch/batch.hpp"

namespace tetrachord::batch {

class Reporter {
public:
    Reporter(std::span<const Job> jobs, const Options& options) : jobs_(jobs), options_(options) {}

    void progress(std::size_t job, std::string_view stage, double share);
    void finish(std::size_t job, const Result<Done>& result);
    void fail(const Error& error) const;

    /// Does nothing unless standard error is a terminal.
    void draw_bar();

    /// Prints the summary, and returns the exit status.
    int close();

private:
    struct Stage {
        std::string name;
        double share = 0;
    };

    void erase_bar();
    void print_output(bool even_after_a_gap);
    [[nodiscard]] std::size_t finished() const { return cooked_ + up_to_date_ + failed_.size(); }

    std::span<const Job> jobs_;
    const Options& options_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    bool terminal_ = on_terminal();
    std::size_t bar_length_ = 0;

    std::map<std::size_t, Stage> running_;
    std::map<std::size_t, std::string> output_waiting_;
    std::size_t outputs_printed_ = 0;
    std::size_t cooked_ = 0;
    std::size_t up_to_date_ = 0;
    std::size_t warned_ = 0;
    std::vector<std::size_t> failed_;
};

}  // namespace tetrachord::batch
