// tetview's window, and its screenshots.
#pragma once

#include "formats/os/files.hpp"
#include "runtime/device/device.hpp"
#include "tools/tetview/window/choices.hpp"

namespace tetrachord::view {

struct ViewerOptions {
    Path asset;   // or a mesh, or a folder of either
    Path source;  // the folder of the assets' meshes
    Path recording;
    std::vector<Path> materials;
    Choices choices;
    bool facts = false;          // in front of the modes, at first
    glm::ivec2 size{1280, 720};  // points
    device::Settings output;
    float gain_db = 0;
};

/// Returns when the window is closed.
Status run_viewer(const ViewerOptions& options);

/// What the window would show just after a strike. It needs no display, and plays nothing.
Status save_screenshot(const ViewerOptions& options, const Path& file);

}  // namespace tetrachord::view
