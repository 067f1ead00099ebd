#include <fmt/core.h>

#include "formats/rescaled.hpp"
#include "tools/tetview/window/panels.hpp"

namespace tetrachord::view {
namespace {

float width_of_each(int count) {
    return std::floor((ImGui::GetContentRegionAvail().x - (count - 1) * ImGui::GetStyle().ItemSpacing.x) /
                      count);
}

/// Returns the material that was chosen from the presets, with `own` among them if it is not one.
std::optional<Material> material_menu(const std::string& label, const Material& current,
                                      const MaterialLibrary& presets, const Material* own = nullptr) {
    if (!ImGui::BeginCombo(gui::row(label).c_str(), current.name.c_str(), ImGuiComboFlags_HeightLargest))
        return std::nullopt;
    std::optional<Material> chosen;
    if (own != nullptr && ImGui::Selectable("as cooked", current == *own)) chosen = *own;
    for (const std::string& name : presets.names()) {
        if (ImGui::Selectable(name.c_str(), name == current.name)) chosen = *presets.find(name);
    }
    ImGui::EndCombo();
    return chosen;
}

void show_file(Workbench& bench) {
    gui::title(bench.files[bench.file_index].stem().string());
    if (bench.files.size() < 2) return;
    if (ImGui::ArrowButton("previous", ImGuiDir_Left)) bench.step_file(-1);
    ImGui::SameLine();
    if (ImGui::ArrowButton("next", ImGuiDir_Right)) bench.step_file(1);
    ImGui::SameLine();
    gui::text(fmt::format("{} of {}", bench.file_index + 1, bench.files.size()), gui::faint);
}

void show_views(Workbench& bench) {
    constexpr int across = 4;
    const float width = width_of_each(across);
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, ImGui::GetStyle().FramePadding.y});
    for (int i = 0; const std::string_view name : show_names) {
        const auto show = static_cast<Show>(i);
        if (i++ % across != 0) ImGui::SameLine();
        ImGui::BeginDisabled(!check_show(bench.subject->asset(), show, bench.choices.mode));
        if (gui::toggle(name.data(), bench.choices.show == show && !bench.drop, width)) bench.show(show);
        ImGui::EndDisabled();
    }
    ImGui::PopStyleVar();
}

void show_cut(Cut& cut) {
    gui::row("Cut across");
    const float width = width_of_each(4);
    for (int axis = 0; const char* name : {"X", "Y", "Z"}) {
        const bool lit = cut.on && cut.axis == axis;
        if (gui::toggle(name, lit, width)) cut = {!lit, axis, cut.share, cut.flipped};
        ImGui::SameLine();
        ++axis;
    }
    if (gui::toggle("flip", cut.flipped, width)) cut.flipped = !cut.flipped;
    float percent = 100 * cut.share;
    if (gui::slider("Cut at", percent, {0, 100, "%.0f%%"})) {
        cut.share = percent / 100;
        cut.on = true;
    }
}

void show_view_setting(Choices& choices) {
    if (choices.shows_mode()) {
        gui::slider("Motion", choices.swing, {0.1F, 4, "\u00D7 %.1f", true});
        return;
    }
    ImGui::BeginDisabled(choices.show != Show::solid && choices.show != Show::lattice);
    gui::row("Tets");
    ImGui::Checkbox("coloured by quality", &choices.by_quality);
    ImGui::EndDisabled();
}

void show_striker(Workbench& bench) {
    sound::Striker& striker = bench.audition.striker;
    const std::optional<Material> chosen = material_menu("Ball of", striker.material, bench.materials);
    if (chosen) striker.material = *chosen;
    float millimetres = 1000 * striker.diameter;
    if (gui::slider("Diameter", millimetres, {1, 200, "%.1f mm", true})) {
        striker.diameter = millimetres / 1000;
    }
    bool changed = chosen || ImGui::IsItemDeactivatedAfterEdit();
    gui::slider("Speed", striker.speed, {0.05F, 20, "%.2f m/s", true});
    changed = changed || ImGui::IsItemDeactivatedAfterEdit();
    float gain_db = bench.gain_db;
    if (gui::slider("Volume", gain_db, {-30, 50, "%+.0f dB"})) {
        bench.set_gain_db(gain_db);
    }
    if (ImGui::Button("Strike", {width_of_each(2), 0}) || changed) bench.strike_again();
    ImGui::SameLine();
    const float impulse = bench.audition.impulse();
    gui::text(impulse > 0 ? "impulse " + with_unit(impulse, "N s") : "or click on it", gui::faint);
}

void show_cook_state(Workbench& bench) {
    Subject& subject = *bench.subject;
    if (subject.state() == Subject::State::original) {
        if (subject.asset().can_sound()) return;
        if (ImGui::Button("Solve its modes", {-FLT_MIN, 0}))
            bench.remake(subject.original().material, longest_side(subject.asset().facts));
        return;
    }
    const float width = width_of_each(2);
    if (ImGui::Button("Revert", {width, 0}))
        bench.remake(subject.original().material, longest_side(subject.original().facts));
    ImGui::SameLine();
    ImGui::BeginDisabled(subject.state() != Subject::State::exact);
    if (ImGui::Button("Save a copy", {width, 0})) bench.save_copy();
    ImGui::EndDisabled();
    if (subject.state() == Subject::State::cooking)
        gui::wrapped("A preview; the exact cook is running.", gui::accent);
    if (subject.state() == Subject::State::exact) gui::wrapped("Cooked exactly.", gui::good);
    if (subject.state() == Subject::State::failed)
        gui::wrapped("Only a preview. " + subject.failure().message(), gui::bad);
}

void show_remake(Workbench& bench) {
    const Material material = bench.subject->asset().material;
    const double size = longest_side(bench.subject->asset().facts);
    const std::optional<Material> chosen =
        material_menu("Material", material, bench.materials, &bench.subject->original().material);
    if (chosen) bench.remake(*chosen, size);

    // The slider keeps its own value until it is let go.
    float& millimetres = *ImGui::GetStateStorage()->GetFloatRef(ImGui::GetID("size"));
    const auto cooked_mm = static_cast<float>(1000 * longest_side(bench.subject->original().facts));
    gui::slider("Size", millimetres, {cooked_mm / max_resize, cooked_mm * max_resize, "%.1f mm", true});
    if (ImGui::IsItemDeactivatedAfterEdit()) bench.remake(material, millimetres / 1000.0);
    if (!ImGui::IsItemActive())
        millimetres = static_cast<float>(1000 * longest_side(bench.subject->asset().facts));
    show_cook_state(bench);
}

void show_drop(Workbench& bench) {
    auto megapascals = static_cast<float>(bench.soft_material.young / 1e6);
    if (gui::slider("Stiffness", megapascals, {0.01F, 100, "%.2f MPa", true})) {
        bench.soft_material.young = 1e6 * megapascals;
    }
    const bool changed = bench.drop && ImGui::IsItemDeactivatedAfterEdit();
    if (gui::toggle(bench.drop ? "Drop it again" : "Drop it", bench.drop != nullptr, -FLT_MIN) || changed)
        bench.drop_soft();
}

}  // namespace

void show_controls(Workbench& bench) {
    show_file(bench);
    if (!bench.subject) return;
    gui::heading("Show");
    show_views(bench);
    show_cut(bench.choices.cut);
    show_view_setting(bench.choices);
    gui::row("Up is");
    const float half = width_of_each(2);
    if (gui::toggle("Y##up", !bench.choices.z_up, half)) bench.choices.z_up = false;
    ImGui::SameLine();
    if (gui::toggle("Z##up", bench.choices.z_up, half)) bench.choices.z_up = true;

    gui::heading("Strike");
    ImGui::BeginDisabled(bench.audition.model() == nullptr);
    show_striker(bench);
    ImGui::EndDisabled();

    gui::heading("Remake");
    show_remake(bench);

    gui::heading("As a soft body");
    show_drop(bench);
}

void show_keys() {
    static constexpr std::array<std::pair<const char*, const char*>, 15> keys{
        {{"Left click", "strike there"},
         {"Space", "strike again"},
         {"Left drag", "orbit"},
         {"Right drag", "pan"},
         {"Wheel", "zoom"},
         {"F", "see it whole"},
         {"1 to 8", "the views"},
         {"C", "cut, or stop cutting"},
         {"Z", "stand it on Z, or on Y"},
         {"Up, Down", "step through the modes"},
         {"Enter", "hear the mode alone"},
         {"-  =", "halve or double the size"},
         {"D", "drop it as a soft body"},
         {"Left, Right", "step through a folder"},
         {"H", "hide the panels"}}};
    ImGui::Spacing();
    for (const auto& [key, action] : keys) {
        gui::key_help(key, action);
        ImGui::Spacing();
    }
    gui::wrapped("Ctrl and a click on a slider let you type its value.", gui::faint);
}

}  // namespace tetrachord::view
