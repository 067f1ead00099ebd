// The asset dropped, rolled or scraped on a floor, in a scene of its own.
#pragma once

#include "runtime/render/scene_painter.hpp"
#include "runtime/script/session.hpp"
#include "tools/tetview/window/speaker.hpp"

namespace tetrachord::view {

/// What is done with the asset on a floor.
struct Trial {
    enum class Motion { drop, roll, scrape, soft_drop };
    Motion motion = Motion::drop;
    std::string floor = "stone";  // a preset
    Material soft;                // the cooked springs are rescaled to it, so nothing has to be cooked
    bool z_up = false;
};

class Drop {
public:
    static Result<std::unique_ptr<Drop>> start(const Asset& asset, const Trial& trial, float gain_db);

    /// Runs the ticks that `seconds` of the clock call for.
    void advance(float seconds);

    [[nodiscard]] Session& session() { return *session_; }
    [[nodiscard]] Speaker& speaker() { return speaker_; }

    /// Of a ball around the fall. It trails the body as it bounces away.
    [[nodiscard]] Vec3 centre() const { return {trail_.x, 0.75F * radius(), trail_.z}; }
    [[nodiscard]] float radius() const { return 1.3F * size_; }

    render::ScenePainter painter;

private:
    Drop(ScratchFolder folder, std::unique_ptr<Session> session, float size);

    ScratchFolder folder_;
    std::unique_ptr<Session> session_;
    Speaker speaker_;
    float size_;
    Vec3 trail_{0};
    float due_ = 0;  // ticks
};

}  // namespace tetrachord::view
