#include "tools/tetview/window/panels.hpp"

namespace tetrachord::view {
namespace {

constexpr ImU32 annotation_backing = IM_COL32(23, 26, 34, 200);

/// Words on a backing, with room for `more` below them. Returns where that room begins.
ImVec2 add_note(ImVec2 at, float wrap, const std::string& words, ImU32 colour, ImVec2 more = {0, 0}) {
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    const ImVec2 size = ImGui::CalcTextSize(words.c_str(), nullptr, false, wrap);
    const float margin = gui::em(0.5F);
    list.AddRectFilled({at.x - margin, at.y - margin},
                       {at.x + std::max(size.x, more.x) + margin, at.y + size.y + more.y + margin},
                       annotation_backing, margin);
    list.AddText(nullptr, 0, at, colour, words.c_str(), nullptr, wrap);
    return {at.x, at.y + size.y};
}

void add_legend(const Legend& legend, ImVec2 at, float wrap) {
    if (legend.title.empty()) return;
    const float width = std::max(gui::em(12), ImGui::CalcTextSize(legend.title.c_str()).x);
    at = add_note(at, wrap, legend.title, gui::plain,
                  legend.ramp != nullptr ? ImVec2(width, gui::em(2)) : ImVec2(0, 0));
    if (legend.ramp == nullptr) return;

    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    const float step = width / (legend.ramp->size() - 1);
    for (std::size_t i = 0; i + 1 < legend.ramp->size(); ++i) {
        const ImU32 left = packed(render::to_rgba((*legend.ramp)[i]));
        const ImU32 right = packed(render::to_rgba((*legend.ramp)[i + 1]));
        list.AddRectFilledMultiColor({at.x + i * step, at.y + gui::em(0.3F)},
                                     {at.x + (i + 1) * step, at.y + gui::em(0.8F)}, left, right, right, left);
    }
    list.AddText({at.x, at.y + gui::em(1)}, gui::faint, legend.low.c_str());
    list.AddText({at.x + width - ImGui::CalcTextSize(legend.high.c_str()).x, at.y + gui::em(1)}, gui::faint,
                 legend.high.c_str());
}

/// A ring that spreads from the impact and fades.
void add_ripple(Vec2 pixel, float seconds) {
    constexpr float lifetime = 0.6F;  // s
    if (seconds >= lifetime) return;
    const float age = seconds / lifetime;
    const ImU32 colour = packed(render::to_rgba({1, 0.69F, 0.28F}, 1 - age));
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    list.AddCircleFilled({pixel.x, pixel.y}, gui::em(0.25F), colour);
    list.AddCircle({pixel.x, pixel.y}, gui::em(0.5F + 1.8F * std::sqrt(age)), colour, 0, gui::em(0.14F));
}

}  // namespace

void show_annotations(const Workbench& bench, const Camera& camera, render::Area area) {
    const float inset = gui::em(1.2F);
    const float wrap = std::max(area.size.x - 2 * inset, inset);
    const ImVec2 top(area.corner.x + inset, area.corner.y + inset);
    if (!bench.message.empty()) {
        const float height = ImGui::CalcTextSize(bench.message.c_str(), nullptr, false, wrap).y;
        add_note({top.x, area.corner.y + area.size.y - inset - height}, wrap, bench.message,
                 bench.message_is_fault ? gui::bad : gui::plain);
    }
    if (bench.drop && !bench.drop->session().running())
        add_note(top, wrap, "Cooking the floor, for this once.", gui::faint);
    if (bench.subject && !bench.picture && bench.subject->state() != Subject::State::failed)
        add_note(top, wrap, "Cooking " + bench.subject->path().filename().string(), gui::faint);
    if (!bench.picture || bench.drop) return;
    add_legend(bench.picture->legend(), top, wrap);
    if (const std::optional<Vec2> pixel =
            render::Lens(camera, area).pixel(bench.choices.stance() * bench.struck_point())) {
        add_ripple(*pixel, bench.since_strike);
    }
}

}  // namespace tetrachord::view
