#include <fmt/core.h>

#include "formats/rescaled.hpp"
#include "tools/tetview/window/panels.hpp"

namespace tetrachord::view {
namespace {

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
    const MaterialLibrary& materials = bench.subject->materials();
    const std::optional<std::string> chosen = material_menu("Ball of", striker.material.name, materials);
    if (chosen) striker.material = *materials.find(*chosen);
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
    const Subject& subject = *bench.subject;
    using enum Subject::State;
    const float width = width_of_each(4);
    for (const auto& [label, steps] : {std::pair{"Undo", -1}, {"Redo", 1}}) {
        ImGui::BeginDisabled(!subject.can_step(steps));
        if (ImGui::Button(label, {width, 0})) bench.edit(&Subject::step, steps);
        ImGui::EndDisabled();
        ImGui::SameLine();
    }
    ImGui::BeginDisabled(subject.is_mesh() ? subject.state() == failed : subject.state() != exact);
    if (ImGui::Button(subject.is_mesh() ? "Save" : "Save a copy", {-FLT_MIN, 0})) bench.save();
    ImGui::EndDisabled();
    if (subject.state() == original && !subject.asset().can_sound() &&
        ImGui::Button("Solve its modes", {-FLT_MIN, 0}))
        bench.edit(&Subject::change, subject.design());
    if (subject.state() == drafting) gui::wrapped("A draft is being cooked.", gui::accent);
    if (subject.state() == cooking) gui::wrapped("A preview; the exact cook is running.", gui::accent);
    if (subject.state() == exact) gui::wrapped("Cooked exactly.", gui::good);
    if (subject.state() == failed) gui::wrapped("Only a preview. " + subject.failure().message(), gui::bad);
}

void show_remake(Workbench& bench) {
    const Subject& subject = *bench.subject;
    if (const auto chosen =
            material_menu("Material", base_material(subject.asset()).name, subject.materials()))
        bench.edit(&Subject::set_material, *chosen);
    const auto first_mm = static_cast<float>(1000 * longest_side(subject.original().facts));
    if (const auto millimetres =
            settled_slider("Size", 1000 * longest_side(subject.asset().facts),
                           {first_mm / max_resize, first_mm * max_resize, "%.1f mm", true}))
        bench.edit(&Subject::set_size, *millimetres / 1000);
    show_cook_state(bench);
}

void show_floor(Workbench& bench) {
    Trial& trial = bench.trial;
    if (const auto chosen = material_menu("Floor of", trial.floor, bench.presets)) {
        trial.floor = *chosen;
        if (bench.drop) bench.try_on_floor(trial.motion);
    }
    const float width = width_of_each(3);
    using enum Trial::Motion;
    for (const auto& [label, motion] : {std::pair{"Drop", drop}, {"Roll", roll}, {"Scrape", scrape}}) {
        if (motion != drop) ImGui::SameLine();
        if (gui::toggle(label, bench.drop && trial.motion == motion, width)) bench.try_on_floor(motion);
    }
}

void show_drop(Workbench& bench) {
    auto megapascals = static_cast<float>(bench.trial.soft.young / 1e6);
    if (gui::slider("Stiffness", megapascals, {0.01F, 100, "%.2f MPa", true})) {
        bench.trial.soft.young = 1e6 * megapascals;
    }
    const bool soft = bench.drop && bench.trial.motion == Trial::Motion::soft_drop;
    const bool changed = soft && ImGui::IsItemDeactivatedAfterEdit();
    if (gui::toggle(soft ? "Drop it again" : "Drop it", soft, -FLT_MIN) || changed)
        bench.try_on_floor(Trial::Motion::soft_drop);
}

}  // namespace

float width_of_each(int count) {
    return std::floor((ImGui::GetContentRegionAvail().x - (count - 1) * ImGui::GetStyle().ItemSpacing.x) /
                      count);
}

std::optional<std::string> material_menu(const std::string& label, const std::string& current,
                                         const MaterialLibrary& materials) {
    if (!ImGui::BeginCombo(gui::row(label).c_str(), current.c_str(), ImGuiComboFlags_HeightLargest))
        return std::nullopt;
    std::optional<std::string> chosen;
    for (const std::string& name : materials.names()) {
        if (ImGui::Selectable(name.c_str(), name == current)) chosen = name;
    }
    ImGui::EndCombo();
    return chosen;
}

std::optional<double> settled_slider(const std::string& label, double value, const gui::Slider& range) {
    ImGuiStorage& storage = *ImGui::GetStateStorage();
    const ImGuiID key = ImGui::GetID(label.c_str());
    float held = storage.GetFloat(key, static_cast<float>(value));
    gui::slider(label, held, range);
    storage.SetFloat(key, ImGui::IsItemActive() ? held : static_cast<float>(value));
    return ImGui::IsItemDeactivatedAfterEdit() ? std::optional<double>(held) : std::nullopt;
}

void show_controls(Workbench& bench) {
    show_file(bench);
    if (!bench.picture) return;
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

    gui::heading("On a floor");
    show_floor(bench);

    gui::heading("As a soft body");
    show_drop(bench);
}

void show_keys() {
    static constexpr std::array<std::pair<const char*, const char*>, 19> keys{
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
         {"M", "mute the mode, or unmute it"},
         {"R", "the recording, and ours, in turn"},
         {"Ctrl Z, Y", "undo, redo"},
         {"Ctrl S", "save"},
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
