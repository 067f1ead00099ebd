#include "tools/batch/reporter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "formats/os/text.hpp"

namespace tetrachord::batch {
namespace {

constexpr std::size_t bar_cells = 24;
constexpr std::size_t failures_listed = 20;

void print_line(std::string text) {
    std::fputs((printable(std::move(text)) + '\n').c_str(), stderr);
}

std::string json_line(const Job& job, const Result<Done>& result) {
    using Json = nlohmann::ordered_json;
    Json line;
    line["input"] = job.input.string();
    line["output"] = job.output.empty() ? Json() : Json(job.output.string());
    line["status"] = !result ? "failed" : result->up_to_date ? "up-to-date" : "cooked";
    line["error"] = result ? Json() : Json(result.error().in(job.input.string()).message());
    line["warnings"] = result ? Json(result->warnings) : Json::array();
    return line.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace

void Reporter::progress(std::size_t job, std::string_view stage, double share) {
    running_[job] = {std::string(stage), std::clamp(share, 0.0, 1.0)};
}

void Reporter::finish(std::size_t job, const Result<Done>& result) {
    running_.erase(job);
    erase_bar();
    const std::string input = jobs_[job].input.string();
    if (!result) {
        failed_.push_back(job);
        fail(result.error().in(input));
    } else {
        ++(result->up_to_date ? up_to_date_ : cooked_);
        warned_ += result->warnings.empty() ? 0 : 1;
        if (!options_.quiet) {
            const std::string count =
                jobs_.size() > 1 ? fmt::format("[{}/{}] ", finished(), jobs_.size()) : "";
            const std::string summary = (result->up_to_date ? "up to date: " : "") + result->summary;
            print_line(count + input +
                       (jobs_[job].output == jobs_[job].input ? "" : " -> " + jobs_[job].output.string()) +
                       (summary.empty() ? "" : ": " + summary));
            for (const std::string& line : result->lines) print_line("  " + line);
            for (std::size_t i = 0; options_.verbose && i < result->details.size(); ++i)
                print_line("  " + result->details[i]);
        }
        for (const std::string& warning : result->warnings) {
            print_line(fmt::format("{}: {}: warning: {}", options_.program, input, warning));
        }
    }
    output_waiting_[job] = options_.json ? json_line(jobs_[job], result) : result ? result->printed : "";
    print_output(false);
}

void Reporter::fail(const Error& error) const {
    print_line(options_.program + ": " + error.message());
}

void Reporter::print_output(bool even_after_a_gap) {
    while (!output_waiting_.empty() &&
           (even_after_a_gap || output_waiting_.begin()->first == outputs_printed_)) {
        std::fputs(output_waiting_.begin()->second.c_str(), stdout);
        output_waiting_.erase(output_waiting_.begin());
        ++outputs_printed_;
    }
    std::fflush(stdout);
}

void Reporter::draw_bar() {
    if (!terminal_ || options_.quiet || running_.empty()) return;
    auto done = static_cast<double>(finished());
    for (const auto& [job, stage] : running_) done += stage.share;
    const std::string filled(static_cast<std::size_t>(done / jobs_.size() * bar_cells), '#');
    const auto& [job, stage] = *running_.begin();
    std::string name = jobs_[job].input.filename().string();
    std::ranges::replace_if(
        name, [](unsigned char letter) { return letter < ' ' || letter > '~'; }, '?');
    const std::string bar = fmt::format("[{:.<{}}] {}/{} {:.18}: {:.20}", filled, bar_cells, finished(),
                                        jobs_.size(), name, stage.name);
    std::fputs(fmt::format("\r{:<{}}", bar, std::max(bar_length_, bar.size())).c_str(), stderr);
    bar_length_ = bar.size();
}

void Reporter::erase_bar() {
    if (bar_length_ != 0) std::fputs(('\r' + std::string(bar_length_, ' ') + '\r').c_str(), stderr);
    bar_length_ = 0;
}

int Reporter::close() {
    erase_bar();
    print_output(true);
    const std::size_t left = jobs_.size() - finished();
    if (left != 0 || (jobs_.size() > 1 && !options_.quiet)) {
        const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start_;
        print_line(fmt::format("{} cooked, {} up to date, {} failed{}{} in {:.1f} s", cooked_, up_to_date_,
                               failed_.size(), left != 0 ? fmt::format(", {} interrupted", left) : "",
                               warned_ != 0 ? fmt::format(" ({} with warnings)", warned_) : "",
                               time.count()));
        std::ranges::sort(failed_);
        for (std::size_t i = 0; i < std::min(failed_.size(), failures_listed); ++i) {
            print_line("  failed: " + jobs_[failed_[i]].input.string());
        }
        if (failed_.size() > failures_listed)
            print_line(fmt::format("  and {} more", failed_.size() - failures_listed));
    }
    return failed_.empty() && left == 0 && std::ferror(stdout) == 0 ? 0 : 1;
}

}  // namespace tetrachord::batch
