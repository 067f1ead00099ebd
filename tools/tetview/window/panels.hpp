// The viewer's panels. Each fills the present Dear ImGui window.
#pragma once

#include "runtime/render/gui.hpp"
#include "tools/tetview/window/workbench.hpp"

namespace tetrachord::view {

namespace gui = render::gui;

/// Of so many widgets that share the rest of a row.
[[nodiscard]] float width_of_each(int count);

/// Returns the name that was chosen.
std::optional<std::string> material_menu(const std::string& label, const std::string& current,
                                         const MaterialLibrary& materials);

/// A slider that keeps its own value until it is let go, and returns it then.
std::optional<double> settled_slider(const std::string& label, double value, const gui::Slider& range);

/// The file, the view, the striker, the material and the floor.
void show_controls(Workbench& bench);
void show_file(Workbench& bench);

// These need a picture.
void show_make(Workbench& bench);
void show_match(Workbench& bench);
void show_modes(Workbench& bench);
void show_facts(const FactSheet& sheet);

void show_keys();

/// The legend, the place of the last impact and any message, over the picture.
void show_annotations(const Workbench& bench, const Camera& camera, render::Area area);

}  // namespace tetrachord::view
