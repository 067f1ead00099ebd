#include "runtime/tetplay/demos.hpp"

#include <algorithm>

#include "formats/os/text.hpp"
#include "runtime/cache/folders.hpp"

namespace tetrachord {
namespace {

std::string opening_comment(const Path& script) {
    const std::string_view lead = "-- ";
    const Result<std::string> bytes = read_file(script, 1 << 20);
    const std::string text = bytes ? to_plain_text(*bytes) : "";
    return text.starts_with(lead) ? text.substr(lead.size(), text.find('\n') - lead.size()) : "";
}

}  // namespace

std::vector<Demo> list_demos() {
    std::vector<Demo> demos;
    std::error_code why;
    for (std::filesystem::directory_iterator at(source_assets_folder() / "scenes", why), end; at != end;
         at.increment(why)) {
        const Path& script = at->path();
        if (script.extension() == ".lua")
            demos.push_back({script.stem().string(), opening_comment(script), script});
    }
    std::ranges::sort(demos, {}, &Demo::name);
    return demos;
}

Result<Path> find_scene(const std::string& name) {
    Path file(name);
    const std::string extension = lower_case(file.extension().string());
    if (extension == ".tetc")
        return Error{name, "this is an asset, not a scene", "To hear it, run: tetplay strike " + name};
    for (const char* mesh :
         {".obj", ".ply", ".stl", ".off", ".fbx", ".gltf", ".glb", ".dae", ".3ds", ".3mf"}) {
        if (extension != mesh) continue;
        return Error{name, "this is a mesh, not a scene",
                     "To play with it, run: tetplay playground --mesh " + name};
    }
    std::vector<std::string> names;
    const bool bare = !file.has_parent_path() && !file.has_extension();
    for (const Demo& demo : bare ? list_demos() : std::vector<Demo>()) {
        if (demo.name == name) return demo.script;
        names.push_back(demo.name);
    }
    std::error_code ignored;
    if (!bare || std::filesystem::is_regular_file(file, ignored)) return file;
    return Error{name, "there is no such demo or file",
                 names.empty() ? "No demos are in " + (source_assets_folder() / "scenes").string()
                               : suggest(name, names)};
}

}  // namespace tetrachord
