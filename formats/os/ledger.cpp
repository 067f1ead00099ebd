#include "formats/os/ledger.hpp"

#include <algorithm>
#include <cassert>
#include <map>
#include <mutex>

#include "formats/os/disk.hpp"
#include "formats/os/text.hpp"

namespace tetrachord {
namespace {

constexpr int max_links_followed = 40;  // as on Linux

/// Files, each under the spelling by which it was first met.
class FileSet {
public:
    void insert(const Path& path) {
        by_key_.emplace(path_key(path), path);
        if (const std::optional<FileId> id = file_id(real_path(path))) {
            const auto [entry, fresh] = by_id_.emplace(*id, path);
            if (!fresh && file_id(real_path(entry->second)) != id) entry->second = path;
        }
    }

    [[nodiscard]] const Path* find(const Path& path) const {
        if (const auto named = by_key_.find(path_key(path)); named != by_key_.end()) return &named->second;
        const std::optional<FileId> id = file_id(real_path(path));
        const auto linked = id ? by_id_.find(*id) : by_id_.end();
        // The member may have been removed since, and its number given to another file.
        return linked != by_id_.end() && file_id(real_path(linked->second)) == id ? &linked->second : nullptr;
    }

    [[nodiscard]] const std::map<std::string, Path>& by_key() const { return by_key_; }

private:
    std::map<std::string, Path> by_key_;
    std::map<FileId, Path> by_id_;
};

struct Ledger {
    std::mutex mutex;
    FileSet inputs;
    FileSet outputs;

    [[nodiscard]] Status check_not_input(const Path& output) const {
        const Path* input = inputs.find(output);
        if (input == nullptr) return {};
        const std::string which = *input == output ? "an input" : "the input " + input->string();
        return Error{output.string(), "this file is " + which + ", and would be overwritten",
                     "Give the output another name"};
    }

    /// An output that would have to be a folder for the sake of `path`, or the other way about.
    [[nodiscard]] const Path* nested_output(const Path& path) const {
        const std::map<std::string, Path>& claimed = outputs.by_key();
        const std::string key = path_key(path);
        for (std::size_t end = key.find('/'); end != std::string::npos; end = key.find('/', end + 1)) {
            if (const auto above = claimed.find(key.substr(0, end)); above != claimed.end())
                return &above->second;
        }
        const auto below = claimed.lower_bound(key + '/');
        return below != claimed.end() && below->first.starts_with(key + '/') ? &below->second : nullptr;
    }
};

thread_local InputLog* input_log = nullptr;

Ledger& ledger() {
    static Ledger the_ledger;
    return the_ledger;
}

}  // namespace

Path real_path(const Path& path) {
    std::error_code why;
    Path real = std::filesystem::absolute(path, why);
    // One pass stops following links at the first name that is missing, as in "missing/../link".
    for (int links = 0; links < max_links_followed; ++links) {
        Path next = std::filesystem::weakly_canonical(real, why);
        if (why) break;
        if (std::filesystem::is_symlink(next, why))
            next = next.parent_path() / std::filesystem::read_symlink(next, why);
        if (next == real) break;
        real = next;
    }
    return real;
}

std::string path_key(const Path& path) {
    const std::string text = real_path(path).generic_string();
    return Path::preferred_separator == '/' ? text : lower_case(text);
}

void note_input(const Path& path) {
    if (input_log != nullptr && !path.empty() && std::ranges::count(input_log->files, path) == 0)
        input_log->files.push_back(path);
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(path, ignored)) return;
    const std::scoped_lock lock(ledger().mutex);
    ledger().inputs.insert(path);
}

InputLog::InputLog() : outer_(std::exchange(input_log, this)) {}

InputLog::~InputLog() {
    assert(input_log == this);
    input_log = outer_;
}

void forget_inputs_in(const Path& folder) {
    if (input_log == nullptr) return;
    std::erase_if(input_log->files, [&](const Path& file) { return file.parent_path() == folder; });
}

Status claim_output(const Path& path) {
    std::error_code ignored;
    if (std::filesystem::is_other(path, ignored)) return {};
    const std::scoped_lock lock(ledger().mutex);
    TETRACHORD_TRY(ledger().check_not_input(path));
    const std::string remedy = "Give each output its own name";
    if (const Path* other = ledger().outputs.find(path)) {
        const std::string alias = *other == path ? "" : " (also as " + other->string() + ")";
        return Error{path.string(), "this file is named twice" + alias + ", and would be overwritten",
                     remedy};
    }
    if (const Path* other = ledger().nested_output(path)) {
        return Error{path.string(), "it and " + other->string() + " need one name for a file and a folder",
                     remedy};
    }
    ledger().outputs.insert(path);
    return {};
}

Status claim_standard_output() {
    const Path stream = "/dev/stdout";
    std::error_code ignored;
    return std::filesystem::is_regular_file(stream, ignored) ? claim_output(stream) : Status();
}

Status check_claim(const Path& path) {
    const std::scoped_lock lock(ledger().mutex);
    return ledger().outputs.find(path) != nullptr ? ledger().check_not_input(path) : Status();
}

Status check_claims() {
    const std::scoped_lock lock(ledger().mutex);
    for (const auto& [key, path] : ledger().outputs.by_key()) TETRACHORD_TRY(ledger().check_not_input(path));
    return {};
}

}  // namespace tetrachord
