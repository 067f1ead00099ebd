#include "tools/tetview/author/shelf.hpp"

#include <algorithm>

#include "formats/os/asset_files.hpp"
#include "formats/os/text.hpp"
#include "tools/tetview/author/subject.hpp"

namespace tetrachord::view {

Result<std::vector<Path>> viewable_files(const Path& path) {
    Result<std::vector<Path>> assets = asset_files(path);
    if (assets) return assets;
    std::vector<Path> meshes;
    std::error_code why;
    using Walk = std::filesystem::recursive_directory_iterator;
    for (Walk at(path, std::filesystem::directory_options::skip_permission_denied, why); at != Walk();
         at.increment(why)) {
        if (is_mesh_name(at->path()) && !at->path().filename().string().starts_with('.'))
            meshes.push_back(at->path());
    }
    std::ranges::sort(meshes);
    return meshes.empty() ? assets : meshes;
}

void Shelf::read_all(const Cancel& cancel) {
    for (std::size_t index = 0; index < files.size() && !cancel; ++index) {
        const Result<Asset> asset = is_mesh_name(files[index]) ? Asset() : load_asset(files[index]);
        std::string text;
        if (asset) {
            for (const auto* list : {&asset->facts.warnings, &asset->modes.warnings}) {
                for (const std::string& warning : *list) text += (text.empty() ? "" : "\n") + warning;
            }
        }
        const std::scoped_lock lock(mutex_);
        warnings_.push_back(asset ? text : asset.error().message());
    }
}

std::vector<Shelf::Row> Shelf::rows(bool warned, std::string_view words) {
    if (!reader_) reader_.emplace([this](const Cancel& cancel) { read_all(cancel); });
    const std::scoped_lock lock(mutex_);
    std::vector<Row> rows;
    for (std::size_t index = 0; index < files.size(); ++index) {
        const Row row{index, index < warnings_.size() ? warnings_[index] : ""};
        const std::string text = lower_case(files[index].filename().string() + '\n' + row.warnings);
        if (!(warned && row.warnings.empty()) && text.find(lower_case(words)) != std::string::npos)
            rows.push_back(row);
    }
    return rows;
}

std::size_t Shelf::read() const {
    const std::scoped_lock lock(mutex_);
    return warnings_.size();
}

}  // namespace tetrachord::view
