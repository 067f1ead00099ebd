#include "runtime/tetplay/window/overlay.hpp"

#include <fmt/core.h>

#include "runtime/scene/components/soft_part.hpp"

namespace tetrachord {
namespace {

namespace gui = render::gui;

struct Budget {
    const char* name;
    float milliseconds;
};

/// Each subsystem's share of a 60 Hz frame, in the order of FrameCost.
constexpr std::array<Budget, 4> budgets{{{"Collision", 4}, {"Oscillation", 8}, {"Audio", 2}, {"Render", 2}}};

constexpr float meter_floor_db = -72;
constexpr float meter_fall_db = 24;  // a second

/// "mouse_left" as "Left click", "space" as "Space".
std::string key_label(std::string key) {
    if (key.starts_with("mouse_")) key = key.substr(6) + " click";
    if (key == "minus" || key == "equals") return key == "minus" ? "-" : "=";
    if (!key.empty()) key[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(key[0])));
    return key;
}

void show_transport(const Player& player, Transport& transport) {
    const float width =
        std::floor((ImGui::GetContentRegionAvail().x - 4 * ImGui::GetStyle().ItemSpacing.x) / 5);
    const auto button = [&](const char* label, bool lit, bool& request) {
        request = gui::toggle(label, lit, width) || request;
        ImGui::SameLine();
    };
    button("Pause", player.paused, transport.pause);
    button("Step", false, transport.step);
    button("Slow", player.speed < 1, transport.slow);
    button("Reset", false, transport.reset);
    transport.menu = gui::toggle("Menu", false, width) || transport.menu;
}

/// The soft body's own pressure, if the scene has just one.
std::optional<float> sole_pressure(Scene& scene) {
    std::optional<float> found;
    for (const EntityId id : scene.entities()) {
        const auto* soft = dynamic_cast<const SoftPart*>(&scene.part(*scene.find(id)));
        if (soft != nullptr && std::exchange(found, soft->parameters.pressure)) return std::nullopt;
    }
    return found;
}

void show_tuning(Scene& scene) {
    Tuning& tuning = scene.tuning;
    float down = -tuning.gravity.y;
    if (gui::slider("Gravity", down, {0, 30, "%.2f m/s\u00B2"})) {
        tuning.gravity.y = -down;
    }
    gui::slider("Stiffness", tuning.stiffness, {0.05F, 20, "\u00D7 %.2f", true});
    gui::slider("Damping", tuning.damping, {0.05F, 20, "\u00D7 %.2f", true});
    const std::optional<float> own = sole_pressure(scene);
    float kilopascals = (own.value_or(0) + tuning.pressure) / 1000;
    if (gui::slider("Pressure", kilopascals, {-20, 100, own ? "%.1f kPa" : "%+.1f kPa"})) {
        tuning.pressure = 1000 * kilopascals - own.value_or(0);
    }
}

}  // namespace

void Overlay::show(Player& player, float seconds, Transport& transport) {
    if (!visible) return;
    // In a narrow window the two cards would hide the scene, and each other.
    if (ImGui::GetIO().DisplaySize.x >= gui::em(52)) show_keys(player.session());
    ImGui::SetNextWindowContentSize({gui::em(17.5F), 0});
    gui::begin_card("controls", {1, 0});
    show_transport(player, transport);
    show_tuning(player.session().scene());
    ImGui::Separator();
    show_meters(player.meters(), seconds);
    ImGui::End();
}

void Overlay::show_keys(const Session& session) const {
    const std::vector<KeyHelp> bound = session.keys();
    const auto is_bound = [&](std::string_view key) {
        return std::ranges::count(bound, key, &KeyHelp::key) > 0;
    };
    gui::begin_card("keys", {0, 0}, false);
    gui::title(title_);
    for (const KeyHelp& help : bound) gui::key_help(key_label(help.key), help.action);
    if (!bound.empty()) ImGui::Separator();
    gui::key_help(is_bound("mouse_left") ? "Ctrl drag" : "Left drag", "grab and throw");
    gui::key_help("Right drag", "look");
    gui::key_help("W A S D", "fly; Q down, E up");
    gui::key_help("P N T R", "pause, step, slow, reset");
    gui::key_help("V", "particles and springs");
    gui::key_help("H", "hide this");
    ImGui::End();
}

void Overlay::show_meters(const Meters& meters, float seconds) {
    const float share = frame_seconds_ == 0 ? 1 : 1 - std::exp(-seconds / 0.3F);
    const FrameCost& cost = meters.cost;
    costs_ = mix(costs_, Vec4(cost.collision, cost.oscillation, cost.audio, cost.render), share);
    frame_seconds_ = std::lerp(frame_seconds_, std::max(seconds, 1e-4F), share);
    level_db_ = std::max(20 * std::log10(meters.peak + 1e-10F), level_db_ - meter_fall_db * seconds);

    for (int i = 0; const Budget& budget : budgets) {
        const float spent = costs_[i++];
        gui::row(budget.name);
        gui::meter(spent / budget.milliseconds,
                   fmt::format("{:.2f} of {:.0f} ms", spent, budget.milliseconds),
                   spent > budget.milliseconds ? gui::bad : gui::cool);
    }
    gui::row("Level");
    gui::meter(1 - level_db_ / meter_floor_db,
               level_db_ > meter_floor_db ? fmt::format("{:.0f} dBFS", level_db_) : "silent",
               level_db_ > -1.5F ? gui::accent : gui::good);
    gui::text(fmt::format("{} voices    {} underruns    {:.0f} frames/s", meters.voices, meters.underruns,
                          1 / frame_seconds_),
              gui::faint);
}

void Overlay::show_messages(Session& session, const std::optional<Error>& drawing_problem) {
    const std::optional<Error>& problem = session.problem() ? session.problem() : drawing_problem;
    const std::string& caption = session.scene().caption;
    const std::string progress = session.progress();
    if (!problem && caption.empty() && progress.empty()) return;
    gui::begin_card("messages", {0.5F, 1}, false);
    ImGui::PushTextWrapPos(0.8F * ImGui::GetIO().DisplaySize.x);
    if (!caption.empty()) gui::text(caption);
    if (!progress.empty()) gui::text(progress, gui::accent);
    if (problem) gui::text(problem->message(), gui::bad);
    ImGui::PopTextWrapPos();
    ImGui::End();
}

}  // namespace tetrachord
