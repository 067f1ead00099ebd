#include "tools/tetview/window/drop.hpp"

#include <fmt/core.h>

#include "formats/rescaled.hpp"

namespace tetrachord::view {

Drop::Drop(ScratchFolder folder, std::unique_ptr<Session> session, float size)
    : folder_(std::move(folder)), session_(std::move(session)), speaker_(session_->engine()), size_(size) {}

Result<std::unique_ptr<Drop>> Drop::start(const Asset& asset, const Material& material, bool z_up,
                                          float gain_db) {
    Result<ScratchFolder> folder = ScratchFolder::create();
    TETRACHORD_TRY(folder);
    const double size = longest_side(asset.facts);
    Material soft = material;
    soft.poisson = asset.material.poisson;  // which the springs were fitted to
    TETRACHORD_TRY(save_asset(folder->path() / "soft.tetc", rescaled(asset, soft, size)));

    const Path script = folder->path() / "drop.lua";
    TETRACHORD_TRY(write_file(script, fmt::format(R"(
        camera {{ position = {{ 0, {0}, 4 * {0} }}, look_at = {{ 0, {0}, 0 }} }}
        ground {{ sound = "none", colour = {{ 0.23, 0.25, 0.29 }} }}
        body {{ name = "body", mesh = "soft.tetc", kind = "soft", position = {{ 0, 1.6 * {0}, 0 }},
               rotation = {{ {1}, 0, 20 }} }}
    )",
                                                  size, z_up ? -78 : 12)));
    Result<std::unique_ptr<Session>> session =
        Session::open({.script = script, .live = true, .sound = {.gain_db = gain_db}});
    if (!session) return Error::of(session.error().fault, session.error().remedy);
    return std::unique_ptr<Drop>(new Drop(*std::move(folder), *std::move(session), static_cast<float>(size)));
}

void Drop::advance(float seconds) {
    constexpr float most_ticks = 8;  // in one frame; on a slower machine the fall is slowed
    due_ = std::min(due_ + seconds * ticks_per_second, most_ticks);
    while (due_ >= 1 && session_->tick()) --due_;

    constexpr float trail_seconds = 0.15F;
    const Scene& scene = session_->scene();
    if (const Entity* body = scene.find(scene.named("body"))) {
        trail_ = mix(body->pose.position, trail_, std::exp(-seconds / trail_seconds));
    }
}

}  // namespace tetrachord::view
