#include "runtime/cache/manifest.hpp"

#include <fmt/core.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "formats/os/depfile.hpp"
#include "formats/os/ledger.hpp"
#include "formats/os/text.hpp"

namespace tetrachord {
namespace {

constexpr std::uint64_t max_source_bytes = std::uint64_t{4} << 30;

std::string digest(std::string_view bytes) {
    return fmt::format("{:016x}", XXH3_64bits(bytes.data(), bytes.size()));
}

/// A link's own name counts, since files are looked for beside it.
Path in_real_folder(const Path& file) {
    return real_path(std::filesystem::absolute(file).parent_path()) / file.filename();
}

}  // namespace

Result<Fingerprint> Fingerprint::of(const Recipe& recipe) {
    Fingerprint print;
    print.text_ = recipe.settings();
    if (const Path* file = std::get_if<Path>(&recipe.source)) {
        const Result<std::string> bytes = read_file(*file, max_source_bytes);
        TETRACHORD_TRY(bytes);
        print.text_ += lower_case(file->extension().string()) + digest(*bytes);
        print.mesh_ = in_real_folder(*file);
    } else {
        print.stem_ =
            Primitive::form_names.at(static_cast<std::size_t>(std::get<Primitive>(recipe.source).form));
    }
    if (recipe.recording.empty()) return print;
    const Result<std::string> recording = read_file(recipe.recording, max_source_bytes);
    TETRACHORD_TRY(recording);
    print.text_ += "match " + digest(*recording);
    return print;
}

std::string Fingerprint::key(std::span<const Path> companions) const {
    std::string whole = text_;
    for (const Path& companion : companions) {
        if (const Result<std::string> bytes = read_file(companion, max_source_bytes)) whole += digest(*bytes);
    }
    return stem_ + "-" + digest(whole);
}

Path Fingerprint::manifest_name() const {
    return fmt::format("inputs-{}{}", digest(text_ + mesh_.filename().string()), manifest_extension);
}

// Paths are kept relative to the mesh. One in the root folder is kept absolute, and marks a search upwards
// through every folder, which starts higher if the tree has since been moved deeper.
std::optional<std::vector<Path>> Fingerprint::read_manifest(const Path& folder) const {
    const Result<std::string> text = read_file(folder / manifest_name(), max_source_bytes);
    if (!text) return std::nullopt;
    const std::vector<Path> kept = depfile_inputs(*text);
    if (kept.empty() || depfile_rule("asset", kept) != *text) return std::nullopt;  // damaged
    std::vector<Path> files;
    const auto add = [&](const Path& file) {
        if (std::ranges::count(files, file) == 0) files.push_back(file);
    };
    for (const Path& file : kept) {
        if (!file.has_root_directory() || file.parent_path() != file.root_path()) {
            add((mesh_.parent_path() / file).lexically_normal());
            continue;
        }
        Path above;
        for (const Path& name : mesh_.parent_path()) add((above /= name) / file.filename());
    }
    return files;
}

Status Fingerprint::write_manifest(const Path& folder, std::span<const Path> companions) const {
    std::vector<Path> kept;
    for (const Path& companion : companions) {
        const Path file = in_real_folder(companion);
        kept.push_back(
            file.parent_path() == file.root_path() ? file : file.lexically_proximate(mesh_.parent_path()));
    }
    return write_file(folder / manifest_name(), depfile_rule("asset", kept));
}

}  // namespace tetrachord
