// For the 3MF reader's inputs. What includes this links minizip.
#pragma once

#include <minizip/zip.h>

#include <map>

#include "formats/os/files.hpp"

namespace tetrachord::test {

inline void write_zip(const Path& file, const std::map<std::string, std::string>& parts) {
    zipFile zip = zipOpen64(file.c_str(), APPEND_STATUS_CREATE);
    for (const auto& [name, bytes] : parts) {
        zipOpenNewFileInZip(zip, name.c_str(), nullptr, nullptr, 0, nullptr, 0, nullptr, Z_DEFLATED, 1);
        zipWriteInFileInZip(zip, bytes.data(), bytes.size());
        zipCloseFileInZip(zip);
    }
    zipClose(zip, nullptr);
}

}  // namespace tetrachord::test
