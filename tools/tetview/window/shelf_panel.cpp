// The file's name, and the list from which another is picked.
#include <fmt/core.h>

#include "tools/tetview/window/panels.hpp"

namespace tetrachord::view {
namespace {

void show_shelf(Workbench& bench) {
    Shelf& shelf = bench.shelf;
    Choices& choices = bench.choices;
    ImGui::Checkbox("With warnings", &choices.warned_only);
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-FLT_MIN);
    ImGui::InputTextWithHint("##words", "words of a name or a warning", choices.filter.data(),
                             choices.filter.size());
    const std::vector<Shelf::Row> rows = shelf.rows(choices.warned_only, choices.filter.data());
    gui::text(fmt::format("{} of {}{}", rows.size(), shelf.files.size(),
                          shelf.read() < shelf.files.size() ? ", and still reading" : ""),
              gui::faint);
    ImGui::BeginChild("rows", {gui::em(32), std::min(gui::em(24), ImGui::GetIO().DisplaySize.y / 2)});
    std::optional<std::size_t> picked;
    ImGuiListClipper clipper;
    for (clipper.Begin(static_cast<int>(rows.size())); clipper.Step();) {
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
            const Shelf::Row& row = rows[i];
            if (ImGui::Selectable(fmt::format("##{}", row.index).c_str(), row.index == bench.file_index))
                picked = row.index;
            if (ImGui::IsItemHovered() && !row.warnings.empty()) {
                ImGui::SetNextWindowSize({gui::em(26), 0});
                ImGui::BeginTooltip();
                gui::wrapped(row.warnings);
                ImGui::EndTooltip();
            }
            ImGui::SameLine();
            gui::text(shelf.files[row.index].lexically_proximate(bench.folder).generic_string());
            ImGui::SameLine(0, gui::em(1));
            gui::text(row.warnings.substr(0, row.warnings.find('\n')), gui::bad);
        }
    }
    ImGui::EndChild();
    if (!picked) return;
    std::ignore = bench.open(*picked);
    ImGui::CloseCurrentPopup();
}

}  // namespace

void show_file(Workbench& bench) {
    const std::vector<Path>& files = bench.shelf.files;
    gui::title(files[bench.file_index].stem().string() +
               (bench.subject && bench.subject->unsaved() ? " *" : ""));
    if (files.size() < 2) return;
    if (ImGui::ArrowButton("previous", ImGuiDir_Left)) bench.step_file(-1);
    ImGui::SameLine();
    if (ImGui::ArrowButton("next", ImGuiDir_Right)) bench.step_file(1);
    ImGui::SameLine();
    if (ImGui::Button(
            fmt::format("{} of {}: see the list###list", bench.file_index + 1, files.size()).c_str(),
            {-FLT_MIN, 0}))
        ImGui::OpenPopup("shelf");
    if (!ImGui::BeginPopup("shelf")) return;
    show_shelf(bench);
    ImGui::EndPopup();
}

}  // namespace tetrachord::view
