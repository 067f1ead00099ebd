#include "runtime/render/gui.hpp"

#include <backends/imgui_impl_opengl3.h>

#include "runtime/render/gl.hpp"

namespace tetrachord::render {
namespace {

/// The keys that edit a typed number.
constexpr std::array<std::pair<ImGuiKey, const char*>, 9> editing_keys{{{ImGuiKey_LeftArrow, "left"},
                                                                        {ImGuiKey_RightArrow, "right"},
                                                                        {ImGuiKey_Home, "home"},
                                                                        {ImGuiKey_End, "end"},
                                                                        {ImGuiKey_Delete, "delete"},
                                                                        {ImGuiKey_Backspace, "backspace"},
                                                                        {ImGuiKey_Enter, "enter"},
                                                                        {ImGuiKey_Escape, "escape"},
                                                                        {ImGuiKey_A, "a"}}};
constexpr std::array<const char*, 3> mouse_buttons{"mouse_left", "mouse_right", "mouse_middle"};

void feed_keys(ImGuiIO& io, const Input& input) {
#if IMGUI_VERSION_NUM >= 18900
    io.ConfigInputTrickleEventQueue = false;  // an Input is one frame's worth already
    io.AddKeyEvent(ImGuiMod_Ctrl, input.down("control"));
    io.AddKeyEvent(ImGuiMod_Shift, input.down("shift"));
    for (const auto& [key, name] : editing_keys) io.AddKeyEvent(key, input.down(name));
#else
    io.KeyCtrl = input.down("control");
    io.KeyShift = input.down("shift");
    for (int i = 0; const auto& [key, name] : editing_keys) {
        io.KeyMap[key] = i;
        io.KeysDown[i++] = input.down(name);
    }
#endif
}

/// The body font, then the title font: the first of these that the machine has, or else ImGui's own.
void add_fonts(float scale) {
    static constexpr std::array files{
        "/usr/share/fonts/truetype/roboto/unhinted/RobotoTTF/Roboto-Regular.ttf",
        "/usr/share/fonts/TTF/Roboto-Regular.ttf", "/usr/share/fonts/google-roboto/Roboto-Regular.ttf",
        "C:/Windows/Fonts/segoeui.ttf", "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf"};
    static constexpr std::array<ImWchar, 7> latin_greek_cyrillic{0x20,   0x17F,  0x370, 0x45F,
                                                                 0x2013, 0x2026, 0};
    const auto file = std::ranges::find_if(files, [](const char* name) {
        std::error_code ignored;
        return std::filesystem::is_regular_file(name, ignored);
    });
    ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
    for (const float points : {15.0F, 22.0F}) {
        ImFontConfig config;
        config.OversampleH = 2;
        config.SizePixels = std::round(points * scale);
        if (file != files.end()) {
            atlas.AddFontFromFileTTF(*file, config.SizePixels, &config, latin_greek_cyrillic.data());
        } else {
            atlas.AddFontDefault(&config);
        }
    }
}

void set_style(float scale) {
    ImGuiStyle& style = ImGui::GetStyle();
    style.WindowPadding = {12, 10};
    style.FramePadding = {7, 3};
    style.ItemSpacing = {6, 5};
    style.CellPadding = {4, 1};
    style.WindowBorderSize = style.PopupBorderSize = 0;
    style.FrameRounding = style.GrabRounding = style.PopupRounding = style.TabRounding = 4;
    style.ScrollbarSize = 10;
    style.GrabMinSize = 1;
    style.WindowMinSize = {1, 1};
    style.ScaleAllSizes(scale);

    const auto paint = [&](ImU32 colour, std::initializer_list<ImGuiCol> parts) {
        for (const ImGuiCol part : parts) style.Colors[part] = ImGui::ColorConvertU32ToFloat4(colour);
    };
    paint(gui::plain, {ImGuiCol_Text});
    paint(gui::faint, {ImGuiCol_TextDisabled});
    paint(gui::accent, {ImGuiCol_CheckMark});

    paint(IM_COL32(23, 26, 34, 255), {ImGuiCol_WindowBg});
    paint(IM_COL32(31, 35, 46, 255), {ImGuiCol_PopupBg, ImGuiCol_TableHeaderBg});
    paint(IM_COL32(0, 0, 0, 0), {ImGuiCol_ScrollbarBg, ImGuiCol_Tab});
    paint(IM_COL32(42, 48, 62, 255), {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Separator});
    paint(IM_COL32(58, 66, 85, 255), {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered,
                                      ImGuiCol_HeaderHovered, ImGuiCol_TabHovered, ImGuiCol_ScrollbarGrab});
    paint(IM_COL32(112, 80, 40, 255), {ImGuiCol_ButtonActive, ImGuiCol_Header, ImGuiCol_HeaderActive,
                                       ImGuiCol_TabActive, ImGuiCol_TextSelectedBg});
}

}  // namespace

Gui::Gui(const Screen& screen) : screen_(screen) {
    ImGui::CreateContext();
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    add_fonts(screen.scale());
    set_style(screen.scale());
    ImGui_ImplOpenGL3_Init("#version 330 core");
}

Gui::~Gui() {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui::DestroyContext();
}

Input Gui::begin(const Input& input) {
    ImGuiIO& io = ImGui::GetIO();
    io.DisplaySize = ImVec2(screen_.size().x, screen_.size().y);
    io.DeltaTime = std::max(input.seconds, 1e-5F);
    io.MousePos = {input.pointer.x, input.pointer.y};
    io.MouseWheel = input.wheel;
    for (int i = 0; const char* button : mouse_buttons) io.MouseDown[i++] = input.down(button);
    feed_keys(io, input);
    for (const char32_t letter : input.typed) io.AddInputCharacter(letter);
    gl.ActiveTexture(GL_TEXTURE0);
    ImGui_ImplOpenGL3_NewFrame();
    ImGui::NewFrame();

    // Releases always pass, so that nothing is left held.
    Input rest = input;
    const auto taken = [&](const std::string& key) {
        return key.starts_with("mouse_") ? io.WantCaptureMouse : io.WantTextInput;
    };
    std::erase_if(rest.held, taken);
    std::erase_if(rest.changes,
                  [&](const Input::Change& change) { return change.down && taken(change.key); });
    if (io.WantCaptureMouse) rest.wheel = 0;
    return rest;
}

void Gui::end() {
    ImGui::Render();
    gl.BindFramebuffer(GL_FRAMEBUFFER, screen_.framebuffer());
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

}  // namespace tetrachord::render
