#include "tools/batch/jobs.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <set>

#include "formats/os/ledger.hpp"
#include "formats/os/output_file.hpp"
#include "formats/os/text.hpp"

namespace tetrachord::batch {
namespace fs = std::filesystem;
namespace {

using Extensions = std::span<const std::string_view>;

Path from_utf8(const std::string& text) {
    return std::u8string(text.begin(), text.end());
}

Path output_for(const Path& input, const Path& relative, const Path& folder) {
    return (folder.empty() ? Path(input) : folder / relative).replace_extension(".tetc");
}

struct FolderSearch {
    Path output;
    Extensions extensions;
    std::vector<Job>& jobs;
    std::set<std::string> above;  // the folders being searched, so that a link to one of them is not followed

    void search(const Path& folder, const Path& relative) {
        const auto [self, fresh] = above.insert(path_key(folder));
        if (!fresh) return;
        std::error_code why;
        std::vector<Path> names;
        for (fs::directory_iterator entry(folder, why), end; !why && entry != end; entry.increment(why)) {
            if (!entry->path().filename().string().starts_with('.'))
                names.push_back(entry->path().filename());
        }
        if (why) {
            jobs.push_back(
                {folder,
                 {},
                 Error::of("the folder cannot be read: " + why.message(), "Check its permissions")});
        }
        std::ranges::sort(names);
        for (const Path& name : names) {
            if (fs::is_directory(folder / name, why)) {
                search(folder / name, relative / name);
            } else if (std::ranges::count(extensions, lower_case(name.extension().string())) != 0) {
                jobs.push_back({folder / name, output_for(folder / name, relative / name, output)});
            }
        }
        above.erase(self);
    }
};

void drop_repeats(std::vector<Job>& jobs) {
    std::set<std::pair<std::string, std::string>> seen;
    std::erase_if(jobs, [&](const Job& job) {
        return !seen.emplace(path_key(job.input), path_key(job.output)).second;
    });
}

void refuse_collisions(std::vector<Job>& jobs) {
    std::map<std::string, Job*> writers;
    const auto refuse = [](Job& job, const Job& other) {
        job.refusal =
            Error::of(fmt::format("it and {} would both write {}", other.input.string(), job.output.string()),
                      "Rename one of them, or cook each with its own -o");
    };
    for (Job& job : jobs) {
        if (job.refusal || job.output.empty()) continue;
        const auto [first, alone] = writers.emplace(path_key(job.output), &job);
        if (alone) continue;
        refuse(job, *first->second);
        refuse(*first->second, job);
    }
}

}  // namespace

Result<std::vector<Job>> gather_jobs(std::span<const std::string> inputs, const std::string& output,
                                     Extensions extensions, const Expand& expand) {
    std::error_code ignored;
    const Path target = from_utf8(output);
    const bool one_file =
        lower_case(target.extension().string()) == ".tetc" && !fs::is_directory(target, ignored);
    if (!one_file && fs::exists(target, ignored) && !fs::is_directory(target, ignored)) {
        return Error{output, "this is neither a folder nor a .tetc file", "Give -o one or the other"};
    }
    std::vector<Job> jobs;
    for (const std::string& name : inputs) {
        const Path input = from_utf8(name);
        if (!fs::is_directory(input, ignored)) {
            jobs.push_back({input, one_file ? target : output_for(input, input.filename(), target)});
            continue;
        }
        if (one_file)
            return Error{name, "a folder cannot be cooked into the one file " + output, "Give -o a folder"};
        const std::size_t before = jobs.size();
        FolderSearch{target, extensions, jobs}.search(input, {});
        if (jobs.size() == before) {
            const std::string wanted =
                fmt::format("Name a folder that holds {} files", fmt::join(extensions, ", "));
            jobs.push_back({input, {}, Error::of("the folder holds nothing to cook", wanted)});
        }
    }
    drop_repeats(jobs);
    if (expand) {
        for (const Job& job : std::exchange(jobs, {}))
            std::ranges::move(job.refusal ? std::vector{job} : expand(job), std::back_inserter(jobs));
    }
    refuse_collisions(jobs);
    for (const Job& job : jobs) note_input(job.input);
    return jobs;
}

Status prepare_output(const Job& job) {
    // A link to the input was hardly meant as a cook in place.
    const auto spelling = [](const Path& path) { return fs::absolute(path).lexically_normal(); };
    const bool in_place =
        spelling(job.input) == spelling(job.output) && path_key(job.input) == path_key(job.output);
    return in_place ? check_writable(job.output) : tetrachord::prepare_output(job.output);
}

bool replaces_other_than_asset(const Job& job) {
    std::error_code ignored;
    if (!fs::is_regular_file(job.output, ignored)) return false;
    std::string start(4, ' ');
    std::ifstream(job.output, std::ios::binary).read(start.data(), std::ssize(start));
    return start != "TETC";
}

}  // namespace tetrachord::batch
