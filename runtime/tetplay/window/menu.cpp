#include "runtime/tetplay/window/menu.hpp"

namespace tetrachord {

namespace gui = render::gui;

Menu::Menu() : demos_(list_demos()) {
    std::ranges::stable_partition(demos_, [](const Demo& demo) { return demo.name == "playground"; });
}

std::optional<std::string> Menu::show(const render::Input& input, const std::optional<Error>& failure) {
    const int count = static_cast<int>(demos_.size());
    const int step = input.presses("down") - input.presses("up");
    if (count > 0) selected_ = (selected_ + step % count + count) % count;
    bool chosen = count > 0 && (input.pressed("enter") || input.pressed("space"));

    ImGui::SetNextWindowContentSize({std::min(gui::em(50), ImGui::GetIO().DisplaySize.x - gui::em(4)), 0});
    gui::begin_card("menu", Vec2(0.5F));
    gui::title("Tetrachord");
    gui::wrapped("Every sound here comes from the shape and material of what you see. Choose a demo.",
                 gui::faint);
    if (failure) gui::wrapped(failure->message(), gui::bad);
    if (count == 0) gui::wrapped("No demos were found. Name a scene: tetplay SCENE.lua", gui::bad);
    ImGui::Spacing();
    for (int i = 0; i < count; ++i) {
        chosen = show_entry(i, input.motion != Vec2(0)) || chosen;
        if (i == selected_ && step != 0) ImGui::SetScrollHereY();
    }
    ImGui::End();
    return chosen ? std::optional(demos_[selected_].name) : std::nullopt;
}

bool Menu::show_entry(int index, bool pointer_moved) {
    const Demo& demo = demos_[index];
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const float margin = gui::em(0.35F);
    const float indent = gui::em(8);
    const float width = std::max(ImGui::GetContentRegionAvail().x, 2 * indent);
    const float wrap = width - indent - margin;
    const float height = ImGui::CalcTextSize(demo.summary.c_str(), nullptr, false, wrap).y + 2 * margin;

    const bool clicked = ImGui::InvisibleButton(demo.name.c_str(), {width, height});
    if (clicked || (pointer_moved && ImGui::IsItemHovered())) selected_ = index;
    const bool lit = index == selected_;
    ImDrawList& list = *ImGui::GetWindowDrawList();
    if (lit)
        list.AddRectFilled(at, {at.x + width, at.y + height}, ImGui::GetColorU32(ImGuiCol_ButtonHovered),
                           margin);
    list.AddText({at.x + 2 * margin, at.y + margin}, gui::accent, demo.name.c_str());
    list.AddText(nullptr, 0, {at.x + indent, at.y + margin}, lit ? gui::plain : gui::faint,
                 demo.summary.c_str(), nullptr, wrap);
    return clicked;
}

}  // namespace tetrachord
