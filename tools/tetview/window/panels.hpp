// The viewer's panels. Each fills the present Dear ImGui window.
#pragma once

#include "runtime/render/gui.hpp"
#include "tools/tetview/window/workbench.hpp"

namespace tetrachord::view {

namespace gui = render::gui;

/// The file, the view, the striker, the material and the drop.
void show_controls(Workbench& bench);

// These need a subject.
void show_modes(Workbench& bench);
void show_facts(const FactSheet& sheet);

void show_keys();

/// The legend, the place of the last impact and any message, over the picture.
void show_annotations(const Workbench& bench, const Camera& camera, render::Area area);

}  // namespace tetrachord::view
