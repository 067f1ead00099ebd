// Running the real programs as a user would, in a folder of the test's own.
#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "formats/os/system.hpp"

namespace tetrachord::test {

/// The value, or a failed test that shows the error.
template <class T>
T must(Result<T> result) {
    if (!result) throw std::runtime_error(result.error().message());
    return *std::move(result);
}

inline void must(const Status& status) {
    if (!status) throw std::runtime_error(status.error().message());
}

Path source_folder();
Path build_folder();

/// One of our programs, or else one on PATH.
Path program_path(const std::string& name);

/// A configuration, for ALSOFT_CONF, with which OpenAL plays into a float WAV file in real time.
std::string openal_capture(const Path& wav);

class Workspace {
public:
    Path operator/(const Path& name) const { return folder_.path() / name; }
    void write(const Path& name, std::string_view bytes) const;
    [[nodiscard]] std::string read(const Path& name) const;

    /// Runs a program in this folder. The first word names it.
    [[nodiscard]] Outcome run(std::vector<std::string> words) const;

    /// The same, but it must succeed. Returns its standard output.
    std::string run_ok(const std::vector<std::string>& words) const;

private:
    ScratchFolder folder_ = must(ScratchFolder::create());
};

}  // namespace tetrachord::test
