// These readers run in a child process, which turns an exception into a refusal. Here they run bare.
#include <minizip/zip.h>

#include "tests/fuzz/targets.hpp"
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
    zipFile zip = zipOpen64(file.c_str(), APPEND_STATUS_CREATE);
    zipOpenNewFileInZip(zip, "3D/3dmodel.model", nullptr, nullptr, 0, nullptr, 0, nullptr, 0, 0);
    zipWriteInFileInZip(zip, xml.data(), xml.size());
    zipCloseFileInZip(zip);
    zipClose(zip, nullptr);
    return is_read(file);
}

}  // namespace tetrachord::fuzz
