#include "runtime/script/script.hpp"

#include <algorithm>

#include "formats/os/ledger.hpp"
#include "runtime/cache/folders.hpp"
#include "runtime/sound/wav.hpp"

namespace tetrachord {

Script::Script(ScriptOptions given, Scene& target)
    : options(std::move(given)),
      scene(target),
      interpreter(options.file, options.seed, options.stuck),
      callbacks(interpreter, scene) {
    files.add(options.file);
    bind_world(*this);
    bind_entity(*this);
    bind_body(*this);
    bind_source(*this);
    bind_soft(*this);
    bind_water(*this);
}

Path Script::resolve(std::string name) {
    constexpr std::string_view supplied = "tetrachord:";
    const Path folder = name.starts_with(supplied) ? source_assets_folder() : options.file.parent_path();
    if (name.starts_with(supplied)) name.erase(0, supplied.size());
    std::error_code ignored;
    if (name.find('\\') != std::string::npos && !std::filesystem::exists(folder / name, ignored)) {
        std::ranges::replace(name, '\\', '/');  // a script from Windows
    }
    Path file = folder / name;
    files.add(file);
    note_input(file);  // a texture is read only if it is drawn
    return file;
}

Result<std::shared_ptr<const sound::Clip>> Script::clip(const Path& file) {
    if (const auto known = clips.find(file); known != clips.end()) return known->second;
    const Result<std::string> bytes = read_file(file, sound::max_wav_bytes);
    Result<sound::Clip> decoded = bytes ? sound::decode_wav(as_bytes(*bytes)) : bytes.error();
    if (!decoded) return Error::of(file.string() + ": " + decoded.error().fault, decoded.error().remedy);
    return clips[file] = std::make_shared<const sound::Clip>(*std::move(decoded));
}

}  // namespace tetrachord
