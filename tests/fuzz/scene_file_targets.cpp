// These readers run in a child process, which turns an exception into a refusal. Here they run bare.
#include "tests/fuzz/targets.hpp"
#include "tests/support/zip.hpp"
#include "tools/tetconvert/import/import.hpp"

namespace tetrachord::fuzz {
namespace {

bool is_read(const Path& file) try { return bool(convert::run_reader(file)); } catch (const std::exception&) {
    return false;
}

}  // namespace

bool read_gltf(std::string_view bytes) {
    // So that a run reads no file but its own.
    for (const char* way_out : {"..", "\"/", "%", "\\"}) {
        if (bytes.find(way_out) != std::string_view::npos) return false;
    }
    return is_read(scribble("mesh.gltf", bytes));
}

bool read_3mf_model(std::string_view xml) {
    const Path file = scribble("mesh.3mf", "");
    test::write_zip(file, {{"3D/3dmodel.model", std::string(xml)}});
    return is_read(file);
}

}  // namespace tetrachord::fuzz
