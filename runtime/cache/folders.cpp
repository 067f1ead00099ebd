#include "runtime/cache/folders.hpp"

#include "formats/os/system.hpp"

namespace tetrachord {
namespace {

std::optional<Path> installed_folder() {
    const Path programs = own_program().parent_path();
    for (const Path& prefix : {programs.parent_path(), programs}) {
        std::error_code ignored;
        Path folder = prefix / "share" / "tetrachord";
        if (std::filesystem::is_directory(folder / "scenes", ignored)) return folder;
    }
    return std::nullopt;
}

/// The build records the way from its bin/ to assets/, so a checkout can be moved whole.
Path checkout_assets() {
    return (own_program().parent_path() / TETRACHORD_BIN_TO_ASSETS).lexically_normal();
}

}  // namespace

Path source_assets_folder() {
    return installed_folder().value_or(checkout_assets() / "source");
}

Path cooked_assets_folder() {
    return installed_folder().value_or(checkout_assets()) / "cooked";
}

Path user_cache_folder() {
    if (Path chosen = environment_path("TETRACHORD_CACHE"); !chosen.empty()) return chosen;
    for (const char* name : {"XDG_CACHE_HOME", "LOCALAPPDATA"}) {
        if (const Path folder = environment_path(name); folder.is_absolute()) return folder / "tetrachord";
    }
    const Path home = environment_path("HOME");
    return home.empty() ? home : home / ".cache" / "tetrachord";
}

}  // namespace tetrachord
