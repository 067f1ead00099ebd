#include "formats/os/asset_files.hpp"

#include <algorithm>

#include "formats/os/text.hpp"

namespace tetrachord {

Result<std::vector<Path>> asset_files(const Path& path) {
    std::error_code why;
    if (!is_directory(path, why)) return std::vector{path};
    std::vector<Path> files;
    using Walk = std::filesystem::recursive_directory_iterator;
    for (Walk at(path, std::filesystem::directory_options::skip_permission_denied, why); at != Walk();
         at.increment(why)) {
        const Path& file = at->path();
        if (lower_case(file.extension().string()) == ".tetc" && !file.filename().string().starts_with('.'))
            files.push_back(file);
    }
    if (files.empty())
        return Error{path.string(), "the folder holds no .tetc files", "Cook some with tetconvert"};
    std::ranges::sort(files);
    return files;
}

}  // namespace tetrachord
