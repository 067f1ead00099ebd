#include <fmt/core.h>

#include "formats/support/mode_edits.hpp"
#include "tools/tetview/window/panels.hpp"

namespace tetrachord::view {
namespace {

constexpr float spectrum_range_db = 60;

/// A line for each mode, as tall as an impact at the struck point makes it loud.
void show_spectrum(Workbench& bench) {
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const ImVec2 size(std::max(ImGui::GetContentRegionAvail().x, 1.0F), gui::em(6.5F));
    const float base = at.y + size.y - gui::em(1.2F);
    const bool clicked = ImGui::InvisibleButton("spectrum", size);

    // The axis spans the modes, and at least a decade.
    const auto [lowest, highest] = std::ranges::minmax(bench.facts.modes, {}, &ModeFacts::frequency_hz);
    const double low = std::min(lowest.frequency_hz / 1.25, highest.frequency_hz / 10);
    const double high = 1.15 * highest.frequency_hz;
    const auto x_of = [&](double hz) {
        return at.x + size.x * static_cast<float>(std::log(hz / low) / std::log(high / low));
    };
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(at, {at.x + size.x, base}, gui::well);
    float free_from = at.x;
    for (int step = 0; step < 24; ++step) {
        const double hz =
            std::array{1, 2, 5}[step % 3] * std::pow(10, step / 3);  // NOLINT(bugprone-integer-division)
        const std::string label = with_unit(hz, "Hz");
        const float half = ImGui::CalcTextSize(label.c_str()).x / 2;
        if (x_of(hz) - half < free_from || x_of(hz) + half > at.x + size.x) continue;
        list.AddLine({x_of(hz), at.y}, {x_of(hz), base}, ImGui::GetColorU32(ImGuiCol_Separator));
        list.AddText({x_of(hz) - half, base + 2}, gui::faint, label.c_str());
        free_from = x_of(hz) + half + gui::em(0.6F);
    }

    const auto add_line = [&](std::size_t mode, ImU32 colour, float width) {
        const float share = std::max(1 + bench.mode_levels_db()[mode] / spectrum_range_db, 0.04F);
        const float x = x_of(bench.facts.modes[mode].frequency_hz);
        list.AddLine({x, base}, {x, base - 0.95F * share * (base - at.y)}, colour, width);
    };
    for (std::size_t mode = 0; mode < bench.facts.modes.size(); ++mode)
        add_line(mode, gui::cool, gui::em(0.07F));
    add_line(bench.choices.mode, gui::accent, gui::em(0.17F));
    if (!clicked) return;
    const auto from_pointer = [&](const ModeFacts& mode) {
        return std::abs(x_of(mode.frequency_hz) - ImGui::GetMousePos().x);
    };
    bench.pick_mode(std::ranges::min_element(bench.facts.modes, {}, from_pointer) -
                    bench.facts.modes.begin());
}

/// The chosen mode's pressure around the three planes of the axes.
void show_polar_plots(const Workbench& bench) {
    constexpr int steps = 96;
    static constexpr std::array<std::tuple<const char*, Vec3, Vec3>, 3> planes{
        {{"front", {1, 0, 0}, {0, 1, 0}}, {"side", {0, 0, -1}, {0, 1, 0}}, {"top", {1, 0, 0}, {0, 0, -1}}}};
    const RadiationPattern pattern(bench.subject->asset(), bench.choices.mode);
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const float cell = ImGui::GetContentRegionAvail().x / planes.size();
    const float radius = 0.44F * cell;
    ImDrawList& list = *ImGui::GetWindowDrawList();
    for (int i = 0; const auto& [name, right, up] : planes) {
        const ImVec2 centre(at.x + (i++ + 0.5F) * cell, at.y + radius);
        list.AddCircleFilled(centre, radius, gui::well);
        list.AddCircle(centre, radius / 2, ImGui::GetColorU32(ImGuiCol_Separator));
        for (int step = 0; step < steps; ++step) {
            const Vec2 turn(std::cos(2 * pi * step / steps), std::sin(2 * pi * step / steps));
            const float reach = 0.94F * radius * pattern.share(turn.x * right + turn.y * up);
            list.PathLineTo({centre.x + reach * turn.x, centre.y - reach * turn.y});
        }
        list.PathStroke(gui::accent, ImDrawFlags_Closed, gui::em(0.1F));
        list.AddText({centre.x - ImGui::CalcTextSize(name).x / 2, centre.y + radius + 1}, gui::faint, name);
    }
    ImGui::Dummy({0, 2 * radius + gui::em(1.1F)});
}

void show_mode_edit(Workbench& bench) {
    const std::size_t mode = bench.choices.mode;
    Match::Edit edit = edit_of(bench.subject->asset().match.edits, mode);
    const Match::Edit before = edit;
    bool muted = edit.gain == 0;
    gui::row(fmt::format("Mode {}", mode + 1));
    if (ImGui::Checkbox("muted", &muted)) edit.gain = muted ? 0 : 1;
    ImGui::SameLine();
    if (ImGui::Button("As cooked", {-FLT_MIN, 0})) edit = {edit.mode};
    if (const auto cents =
            settled_slider("Retune", 1200 * std::log2(edit.pitch), {-1200, 1200, "%+.0f cents"}))
        edit.pitch = std::round(1e5 * std::exp2(*cents / 1200)) / 1e5;
    if (const auto factor = settled_slider("Lengthen", edit.t60, {0.02F, 50, "\u00D7 %.2f", true}))
        edit.t60 = rounded(*factor);
    if (edit != before) bench.edit(&Subject::set_mode, edit);
}

void show_mode_row(Workbench& bench, int index) {
    const ModeFacts& mode = bench.facts.modes[index];
    const bool audible = mode.frequency_hz >= lowest_audible_hz && mode.frequency_hz <= highest_audible_hz;
    const Match::Edit edit = edit_of(bench.subject->asset().match.edits, index);
    ImGui::TableNextColumn();
    const bool chosen = index == static_cast<int>(bench.choices.mode);
    if (ImGui::Selectable(std::to_string(index + 1).c_str(), chosen, ImGuiSelectableFlags_SpanAllColumns)) {
        bench.pick_mode(index);
    }
    for (const std::string& cell :
         {fmt::format("{:.1f}", mode.frequency_hz), note_name(mode.frequency_hz), with_unit(mode.t60_s, "s"),
          fmt::format("{:.2g}", mode.radiation_efficiency)}) {
        ImGui::TableNextColumn();
        gui::text(cell, !audible || edit.gain == 0       ? gui::faint
                        : edit == Match::Edit{edit.mode} ? gui::plain
                                                         : gui::accent);
    }
}

void show_air_row(Workbench& bench, int index) {
    const ModeFacts& mode = bench.facts.air_modes[index];
    ImGui::TableNextColumn();
    if (ImGui::Selectable(fmt::format("{}##air", index + 1).c_str(), false,
                          ImGuiSelectableFlags_SpanAllColumns))
        bench.ring_air_mode(index);
    for (const std::string& cell : {fmt::format("{:.1f}", mode.frequency_hz), note_name(mode.frequency_hz),
                                    with_unit(mode.t60_s, "s")}) {
        ImGui::TableNextColumn();
        gui::text(cell, gui::plain);
    }
}

void show_air_list(Workbench& bench) {
    constexpr int shown_rows = 4;
    const int count = static_cast<int>(bench.facts.air_modes.size());
    const float row = ImGui::GetTextLineHeight() + 2 * ImGui::GetStyle().CellPadding.y;
    const ImVec2 size(0, row * static_cast<float>(1 + std::min(count, shown_rows)) + 1);
    if (count == 0 || !ImGui::BeginTable("air", 4, ImGuiTableFlags_ScrollY, size)) return;
    ImGui::TableSetupScrollFreeze(0, 1);
    for (const auto& [title, weight] : {std::pair{"Air", 2.2F}, {"Hz", 4.6F}, {"Note", 4.8F}, {"T60", 9.2F}})
        ImGui::TableSetupColumn(title, ImGuiTableColumnFlags_WidthStretch, weight);
    ImGui::TableHeadersRow();
    for (int index = 0; index < count; ++index) show_air_row(bench, index);
    ImGui::EndTable();
}

void show_mode_list(Workbench& bench) {
    const int chosen = static_cast<int>(bench.choices.mode);
    const bool newly_chosen =
        std::exchange(*ImGui::GetStateStorage()->GetIntRef(ImGui::GetID("chosen")), chosen) != chosen;
    const ImVec2 size(0, std::max(ImGui::GetContentRegionAvail().y, gui::em(8)));
    if (!ImGui::BeginTable("modes", 5, ImGuiTableFlags_ScrollY, size)) return;
    ImGui::TableSetupScrollFreeze(0, 1);
    for (const auto& [title, weight] :
         {std::pair{"", 2.2F}, {"Hz", 4.6F}, {"Note", 4.8F}, {"T60", 4.3F}, {"Radiates", 4.9F}}) {
        ImGui::TableSetupColumn(title, ImGuiTableColumnFlags_WidthStretch, weight);
    }
    ImGui::TableHeadersRow();
    if (newly_chosen) {
        const float row = ImGui::GetTextLineHeight() + 2 * ImGui::GetStyle().CellPadding.y;
        ImGui::SetScrollY(std::clamp(ImGui::GetScrollY(), (chosen + 3) * row - size.y, chosen * row));
    }
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(bench.facts.modes.size()));
    while (clipper.Step()) {
        for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index)
            show_mode_row(bench, index);
    }
    ImGui::EndTable();
}

}  // namespace

void show_modes(Workbench& bench) {
    const Asset& asset = bench.subject->asset();
    if (!asset.can_sound()) return gui::wrapped("Its modes have not been solved yet.", gui::faint);
    if (bench.facts.modes.empty() && !bench.facts.air_modes.empty()) return show_air_list(bench);
    if (bench.facts.modes.empty()) {
        return gui::wrapped(
            "None of its modes can be heard. All that an impact gives is the click of its sudden motion.",
            gui::faint);
    }
    show_spectrum(bench);
    gui::text(fmt::format("Where mode {} sends its sound", bench.choices.mode + 1), gui::faint);
    show_polar_plots(bench);
    show_mode_edit(bench);
    show_air_list(bench);
    show_mode_list(bench);
}

}  // namespace tetrachord::view
