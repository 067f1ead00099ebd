#include "tools/tetview/window/drop.hpp"

#include <fmt/core.h>

#include "formats/rescaled.hpp"
#include "formats/support/wheel.hpp"
#include "runtime/cache/folders.hpp"

namespace tetrachord::view {
namespace {

std::string soft_scene(double size, bool z_up) {
    return fmt::format(R"(
        ground {{ sound = "none", colour = {{ 0.23, 0.25, 0.29 }} }}
        body {{ name = "body", mesh = "body.tetc", kind = "soft", position = {{ 0, 1.6 * {0}, 0 }},
               rotation = {{ {1}, 0, 20 }} }}
    )",
                       size, z_up ? -78 : 12);
}

/// A hand speeds the body up along x and slows it down again, and then lets go.
constexpr const char* stroke_script = R"(
    on_tick(function(t)
        local phase = (t - 0.2) / 3
        if phase > 1 then return false end
        if phase < 0 then return end
        local speed = top_speed * math.sin(math.pi * phase)
        thing.velocity = { speed, thing.velocity.y, 0 }
        thing.spin = { 0, 0, -speed * radians_per_metre }
    end)
)";

std::string rigid_scene(const Asset& asset, const Trial& trial) {
    const double size = longest_side(asset.facts);
    const bool dropped = trial.motion == Trial::Motion::drop;
    Quat stance = angleAxis(trial.z_up ? static_cast<float>(-pi / 2) : 0, Vec3(1, 0, 0));
    double radians_per_metre = 0;
    if (dropped) stance = angleAxis(0.35F, normalize(Vec3(0.5F, 0, 1))) * stance;
    if (trial.motion == Trial::Motion::roll) {
        const Wheel wheel(asset);
        stance = conjugate(quat_cast(Mat3(cross(-wheel.down, wheel.axis), -wheel.down, wheel.axis)));
        radians_per_metre = 1 / wheel.radius;
    }
    const Vec3 down = conjugate(stance) * Vec3(0, -1, 0);
    const double height = dot(farthest_towards(asset.surface, down), down) +
                          (dropped ? std::min(0.6 * size, 0.3) : 2e-3 * size);
    const Vec3 angles = degrees(eulerAngles(stance));
    // The listener is near, and a drop is some 30 dB over full scale there.
    const std::string scene =
        fmt::format(R"(
        gain {{ db = {} }}
        ground {{ material = "{}" }}
        local thing = body {{ name = "body", mesh = "body.tetc", position = {{ 0, {}, 0 }},
                              rotation = {{ {}, {}, {} }}, at_rest = {} }}
        local top_speed, radians_per_metre = {}, {}
    )",
                    dropped ? -32 : -6, trial.floor, height, angles.x, angles.y, angles.z, !dropped,
                    std::clamp(1.5 * std::sqrt(size), 0.2, 1.5), radians_per_metre);
    return dropped ? scene : scene + stroke_script;
}

}  // namespace

Drop::Drop(ScratchFolder folder, std::unique_ptr<Session> session, float size)
    : folder_(std::move(folder)), session_(std::move(session)), speaker_(session_->engine()), size_(size) {}

Result<std::unique_ptr<Drop>> Drop::start(const Asset& asset, const Trial& trial, float gain_db) {
    Result<ScratchFolder> folder = ScratchFolder::create();
    TETRACHORD_TRY(folder);
    const double size = longest_side(asset.facts);
    const bool is_soft = trial.motion == Trial::Motion::soft_drop;
    Material soft = trial.soft;
    soft.poisson = asset.material.poisson;  // which the springs were fitted to
    TETRACHORD_TRY(save_asset(folder->path() / "body.tetc", is_soft ? rescaled(asset, soft, size) : asset));

    const Path script = folder->path() / "drop.lua";
    const std::string camera =
        fmt::format("camera {{ position = {{ 0, {0}, 4 * {0} }}, look_at = {{ 0, {0}, 0 }} }}", size);
    TETRACHORD_TRY(
        write_file(script, camera + (is_soft ? soft_scene(size, trial.z_up) : rigid_scene(asset, trial))));
    Result<std::unique_ptr<Session>> session =
        Session::open({.script = script,
                       .live = true,
                       .sound = {.gain_db = gain_db},
                       .cache = {.folder = user_cache_folder(), .supplied = {cooked_assets_folder()}}});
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
