#include "formats/os/settings_paths.hpp"

namespace tetrachord {

std::vector<Path> settings_paths(const Path& mesh) {
    std::error_code ignored;
    std::vector<Path> files;
    Path folder;
    for (const Path& name :
         std::filesystem::weakly_canonical(std::filesystem::absolute(mesh, ignored).parent_path(), ignored)) {
        files.push_back((folder /= name) / "tetconvert.toml");
    }
    files.push_back(Path(mesh).replace_extension(".toml"));
    files.push_back(Path(mesh) += ".toml");
    return files;
}

Path own_settings_path(const Path& mesh) {
    const Path longer = Path(mesh) += ".toml";
    std::error_code ignored;
    return is_regular_file(longer, ignored) ? longer : Path(mesh).replace_extension(".toml");
}

}  // namespace tetrachord
