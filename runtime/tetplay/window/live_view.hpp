// One live scene in a window: hands the user's input to the script, the camera, the hand and the player.
#pragma once

#include "runtime/render/scene_painter.hpp"
#include "runtime/tetplay/window/flight.hpp"
#include "runtime/tetplay/window/overlay.hpp"

namespace tetrachord {

class LiveView {
public:
    enum class Request { stay, back, menu, quit };

    LiveView(Player& player, std::string title) : player_(player), overlay_(std::move(title)) {}

    /// Answers a frame's input, moves time on and lays out the overlay.
    Request update(render::Input input, render::Size size);

    const render::Drawing& paint(render::Size size);

private:
    void offer_to_script(render::Input& input);
    void apply(const Transport& transport);
    void drag_bodies(const render::Input& input, Vec3 ray);

    Player& player_;
    Overlay overlay_;
    Flight flight_;
    render::ScenePainter painter_;
    int generation_ = 0;
    std::vector<std::string> script_keys_;  // that are down, and that the script took
    std::optional<float> held_at_;          // m from the camera, while something is held
};

}  // namespace tetrachord
