#include "tools/tetconvert/split.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "formats/os/ledger.hpp"
#include "formats/os/text.hpp"
#include "tools/tetconvert/import/import.hpp"

namespace tetrachord::convert {
namespace {

constexpr std::size_t longest_object_name = 100;

std::string safe_in_file_name(std::string name) {
    if (name.size() > longest_object_name) {
        std::size_t end = longest_object_name;
        while (end > 0 && (name[end] & 0xC0) == 0x80) --end;  // within a UTF-8 character
        name.resize(end);
    }
    name = printable(name);
    std::ranges::replace_if(
        name, [](char letter) { return std::string_view(R"(/\:*?"<>|)").find(letter) != std::string::npos; },
        '_');
    return name.empty() ? "object" : name;
}

}  // namespace

std::vector<batch::Job> jobs_by_object(const batch::Job& whole, std::span<const std::string> names) {
    std::vector<batch::Job> jobs;
    std::set<std::string> taken;  // in lower case, as some disks compare them
    for (const std::string& given : names) {
        const std::string wanted = safe_in_file_name(given);
        std::string name = wanted;
        for (int number = 2; !taken.insert(lower_case(name)).second; ++number)
            name = fmt::format("{}_{}", wanted, number);
        const std::string file = fmt::format("{}_{}.tetc", whole.output.stem().string(), name);
        jobs.push_back(
            {.input = whole.input, .output = whole.output.parent_path() / file, .piece = jobs.size()});
    }
    return jobs;
}

Result<Source> LatestSource::read(const Path& file, const std::atomic<bool>* cancel) {
    const std::scoped_lock lock(mutex_);
    if (!source_ || file != file_) {
        const InputLog log;
        source_ = read_source(file, cancel);
        file_ = file;
        inputs_ = log.files;
    }
    std::ranges::for_each(inputs_, note_input);
    return *source_;
}

}  // namespace tetrachord::convert
