// --report: one web page, with nothing outside it, on which a batch is reviewed by eye and by ear. Its
// pictures and hits are tetview's and tetplay's, run as children, so that they are what a game would get.
#pragma once

#include <map>
#include <mutex>

#include "tools/batch/batch.hpp"
#include "tools/batch/figures.hpp"

namespace tetrachord::convert {

class ReportPage {
public:
    /// Draws and strikes the job's asset, which is on the disk. Any thread.
    void add_asset(const batch::Job& job, const batch::Figures& figures);

    /// For every job, after `add_asset` if it succeeded. Any thread.
    void add_result(const batch::Job& job, const Result<batch::Done>& result);

    /// The same for every order in which the jobs ended.
    [[nodiscard]] std::string html() const;

    struct Entry {
        std::string name;
        std::optional<batch::Figures> figures;
        std::string picture;  // PNG
        std::string hit;      // WAV
        std::string error;
        std::vector<std::string> warnings;
        std::vector<std::string> notes;
    };

private:
    mutable std::mutex mutex_;
    std::map<std::pair<Path, Path>, Entry> entries_;  // by input and output
};

}  // namespace tetrachord::convert
