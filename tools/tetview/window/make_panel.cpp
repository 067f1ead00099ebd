// What the object is made of, beyond its material and size: its damping, its wall and its parts.
#include <fmt/core.h>

#include "formats/similarity.hpp"
#include "tools/tetview/window/panels.hpp"

namespace tetrachord::view {
namespace {

void show_damping(Workbench& bench) {
    const Subject& subject = *bench.subject;
    const bool fitted = subject.settings().text("match").value_or("none") != "none";
    ImGui::BeginDisabled(fitted);
    const Material& material = base_material(subject.asset());
    if (const auto loss =
            settled_slider("Loss factor", std::max(material.loss, 1e-5), {1e-5F, 0.3F, "%.5f", true}))
        bench.edit(&Subject::set_key, "loss", rounded(*loss));
    ImGui::EndDisabled();
    gui::wrapped(fmt::format("T60 at 1 kHz is {} before radiation{}.",
                             with_unit(t60_times_decay / material.decay_rate(1000), "s"),
                             fitted ? ", as fitted to the recording" : ""),
                 gui::faint);
}

void show_wall(Workbench& bench) {
    const Asset& asset = bench.subject->asset();
    const Keys& settings = bench.subject->settings();
    const bool walled = settings.number("wall") || settings.number("mass");
    const std::string interior = walled ? settings.text("interior").value_or("auto") : "solid";
    const double drawn_wall = asset.wall.empty() ? asset.solid.sheet_thickness : asset.wall.thickness;
    const double wall = settings.number("wall").value_or(drawn_wall);
    const double mass = settings.number("mass").value_or(asset.mass());
    const auto size_mm = static_cast<float>(1000 * longest_side(asset.facts));
    const auto solid_grams =
        static_cast<float>(1000 * asset.material.density *
                           (asset.wall.empty() ? asset.facts.volume : asset.wall.envelope_volume));
    const float most_grams = asset.solid.sheet_thickness > 0 ? 10 * solid_grams : solid_grams;

    gui::row("Interior");
    const float width = width_of_each(4);
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, ImGui::GetStyle().FramePadding.y});
    for (const char* word : {"solid", "auto", "hollow", "sheet"}) {
        if (gui::toggle(word, word == interior, width)) bench.edit(&Subject::set_interior, word);
        ImGui::SameLine();
    }
    ImGui::PopStyleVar();
    ImGui::NewLine();
    const gui::Slider walls{size_mm / 2000, size_mm / 4, wall > 0 ? "%.2f mm" : "none", true};
    if (const auto millimetres = settled_slider("Wall", wall > 0 ? 1000 * wall : walls.high, walls))
        bench.edit(&Subject::set_wall, *millimetres / 1000);
    if (const auto grams =
            settled_slider("Mass", 1000 * mass, {most_grams / 500, most_grams, "%.1f g", true}))
        bench.edit(&Subject::set_mass, *grams / 1000);
}

void show_parts(Workbench& bench) {
    const MaterialLibrary& materials = bench.subject->materials();
    if (const auto chosen = material_menu("Give a part", bench.part_material, materials))
        bench.part_material = *chosen;
    bool& picking = bench.choices.picking_parts;
    if (gui::toggle(picking ? "Now click the part" : "Choose the part", picking, -FLT_MIN)) {
        picking = !picking;
        bench.show(Show::surface);
    }
    for (const Parts::Part& part : std::vector(bench.subject->asset().parts.list)) {
        if (part.name.empty()) continue;
        ImGui::PushID(part.name.c_str());
        gui::wrapped(fmt::format("{}, {}", part.name, with_unit(1000 * part.mass(), "g")));
        if (const auto chosen = material_menu("is of", part.material.name, materials))
            bench.edit(&Subject::set_part, part.name, *chosen);
        ImGui::PopID();
    }
}

}  // namespace

void show_make(Workbench& bench) {
    gui::heading("Damping");
    show_damping(bench);
    if (!bench.subject->is_mesh()) {
        gui::heading("Wall and parts");
        const std::string source = bench.subject->asset().facts.source_name;
        gui::wrapped(bench.source
                         ? "These are cooked from the source, " + source + "."
                         : "These are cooked from the source, and " + source +
                               " is not beside the asset. Open it, or name its folder with --source.",
                     gui::faint);
        if (bench.source && ImGui::Button("Open its source", {-FLT_MIN, 0})) bench.open_source();
        return;
    }
    gui::heading("Wall");
    show_wall(bench);
    gui::heading("Parts");
    show_parts(bench);
}

}  // namespace tetrachord::view
