// A recording of the real object, beside our hit.
#include <fmt/core.h>

#include "formats/os/text.hpp"
#include "tools/tetview/window/panels.hpp"

namespace tetrachord::view {
namespace {

constexpr float compared_range_db = 80;

std::vector<Path> recordings_near(const Path& file) {
    std::vector<Path> found;
    std::error_code why;
    for (std::filesystem::directory_iterator at(absolute(file, why).parent_path(), why); at != end(at);
         at.increment(why)) {
        if (lower_case(at->path().extension().string()) == ".wav") found.push_back(at->path());
    }
    std::ranges::sort(found);
    return found;
}

void show_recording_menu(Workbench& bench) {
    const std::string name = bench.recording ? bench.recording_file.filename().string() : "none";
    if (ImGui::BeginCombo(gui::row("Recording").c_str(), name.c_str(), ImGuiComboFlags_HeightLarge)) {
        const std::vector<Path> files = recordings_near(bench.subject->path());
        if (files.empty()) gui::text("No WAV file lies beside it.", gui::faint);
        for (const Path& file : files) {
            if (ImGui::Selectable(file.filename().string().c_str())) bench.load_recording(file);
        }
        ImGui::EndCombo();
    }
    std::array<char, 1024> typed{};
    if (ImGui::InputTextWithHint(gui::row("or").c_str(), "type its path", typed.data(), typed.size(),
                                 ImGuiInputTextFlags_EnterReturnsTrue))
        bench.load_recording(reinterpret_cast<const char8_t*>(typed.data()));
}

void show_spectra(const Hit& recorded, const Hit& ours) {
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const ImVec2 size(std::max(ImGui::GetContentRegionAvail().x, 1.0F), gui::em(12));
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(at, {at.x + size.x, at.y + size.y}, gui::well);
    for (const double hz : {100, 1000, 10000}) {
        const float x = at.x + size.x * frequency_share(hz);
        const std::string label = with_unit(hz, "Hz");
        list.AddLine({x, at.y}, {x, at.y + size.y}, ImGui::GetColorU32(ImGuiCol_Separator));
        list.AddText({x - ImGui::CalcTextSize(label.c_str()).x / 2, at.y + size.y + 2}, gui::faint,
                     label.c_str());
    }
    const float top = 3 + std::max(std::ranges::max(recorded.levels_db), std::ranges::max(ours.levels_db));
    for (const auto& [hit, colour] : {std::pair{&ours, gui::accent}, {&recorded, gui::cool}}) {
        for (std::size_t column = 0; column < Hit::columns; ++column) {
            const float depth = std::min((top - hit->levels_db[column]) / compared_range_db, 1.0F);
            list.PathLineTo({at.x + size.x * (column + 0.5F) / Hit::columns, at.y + size.y * depth});
        }
        list.PathStroke(colour, 0, gui::em(0.07F));
    }
    ImGui::Dummy({0, size.y + gui::em(1.2F)});
}

}  // namespace

void show_match(Workbench& bench) {
    ImGui::Spacing();
    show_recording_menu(bench);
    const float half = width_of_each(2);
    if (bench.recording) {
        show_spectra(*bench.recording, bench.our_hit());
        for (const auto& [label, colour, recorded] :
             {std::tuple{"Hear the recording", gui::cool, true}, {"Hear ours", gui::accent, false}}) {
            ImGui::PushStyleColor(ImGuiCol_Text, colour);
            if (ImGui::Button(label, {half, 0})) bench.compare(recorded);
            ImGui::PopStyleColor();
            if (recorded) ImGui::SameLine();
        }
    }
    ImGui::BeginDisabled(!bench.recording);
    if (ImGui::Button("Match it", {half, 0}))
        bench.edit(&Subject::set_key, "match", bench.recording_file.string());
    ImGui::EndDisabled();
    ImGui::SameLine();
    ImGui::BeginDisabled(bench.subject->asset().match.partials.empty());
    if (ImGui::Button("Drop the match", {half, 0})) bench.edit(&Subject::set_key, "match", "none");
    ImGui::EndDisabled();
    for (const std::string& line : bench.subject->match_report()) gui::wrapped(line, gui::faint);
    for (const std::string& warning : bench.subject->asset().modes.warnings) gui::wrapped(warning, gui::bad);
}

}  // namespace tetrachord::view
