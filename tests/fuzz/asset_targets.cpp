// An asset that loads is then used, as the runtime trusts whatever has passed validation.
#include <cmath>

#include "runtime/physics/world.hpp"
#include "runtime/script/session.hpp"
#include "runtime/sound/modal/strike.hpp"
#include "tests/fuzz/asset_bytes.hpp"
#include "tests/fuzz/targets.hpp"
#include "tests/support/meshes.hpp"
#include "tests/support/workspace.hpp"

namespace tetrachord::fuzz {
namespace {

void listen_to(sound::Engine& engine) {
    std::array<float, 1600> stereo{};
    engine.render(stereo);
    expect_limited(stereo);
}

void strike_and_scrape(const std::shared_ptr<const Asset>& asset) {
    const auto model = sound::Model::create(asset);
    if (!model) return;
    sound::Engine engine({.max_voices = 1, .max_events = 16});
    const std::shared_ptr<const sound::Model>& sounding = *model;
    const Result<VoiceId> body =
        engine.add(sound::BodyDef{.voice = {.pose = {{0, 0, -1}}}, .model = sounding});
    if (!body) return;
    const VoiceImpact blow =
        sound::strike(*sounding, *body, sound::liveliest_point(*sounding), {.material = test::plain_steel()});
    engine.post(blow);
    engine.post(VoiceContact{.a = blow.a, .load = 1, .slip_speed = 0.3F, .travel_speed_a = 0.3F});
    engine.audition(*body, 0);
    listen_to(engine);
}

void drop_and_collide(const std::shared_ptr<const Asset>& asset) {
    using namespace physics;
    World world = test::must(World::create({.sub_steps = 2, .capacity = 8}));
    test::must(world.add({.shape = Plane{}, .motion = Motion::fixed}));
    std::vector<BodyId> bodies;
    for (const Shape& shape :
         std::initializer_list<Shape>{Mesh{asset}, Mesh{asset}, Sphere{0.01F}, Box{Vec3(0.02F)}}) {
        const float height = 0.03F * static_cast<float>(1 + bodies.size());
        const Result<BodyId> body = world.add(
            {.shape = shape, .pose = {{0, height, 0}}, .velocity = {{0, -20 * height, 0}, {1, 2, 3}}});
        if (!body) return;
        bodies.push_back(*body);
    }
    for (int tick = 0; tick < 2; ++tick) world.step();
    std::ignore = world.cast_ray({0, 1, 0}, {0, -1, 0});
    for (const BodyId body : bodies)
        expect(std::isfinite(length(world.pose(body).position)), "a body's position is finite");
}

}  // namespace

bool use_asset(std::string_view bytes) {
    Result<Asset> decoded = decode_asset(as_bytes(resealed(bytes)));
    if (!decoded) return refused(decoded.error());
    const auto asset = std::make_shared<const Asset>(*std::move(decoded));
    strike_and_scrape(asset);
    drop_and_collide(asset);
    return true;
}

bool stage_asset(std::string_view bytes) {
    const std::string file = resealed(bytes);
    const Result<Asset> asset = decode_asset(as_bytes(file));
    if (!asset || !asset->can_sound()) return false;  // a scene would have it cooked again
    static const Path script = scribble("scene.lua", R"(
        ground { sound = "none" }
        body { mesh = "asset.tetc", position = { 0, 0.025, 0 }, velocity = { 0, -1, 0 } }
        water { min = { 0, 0, 0 }, max = { 0.04, 0.06, 0.04 }, spacing = 0.02, threads = 1, capacity = 100 }
        for i, kind in ipairs { "soft", "shape_matched", "particles" } do
            body { mesh = "asset.tetc", kind = kind, position = { i, 0.03, 0 }, velocity = { 0, -1, 0 } }
        end)");
    scribble("asset.tetc", file);
    const auto session = Session::open({.script = script, .sound = {.max_voices = 32, .max_events = 1024}});
    if (!session) return refused(session.error());
    if (const Status status = (*session)->tick(); !status) return refused(status.error());
    listen_to((*session)->engine());
    return true;
}

}  // namespace tetrachord::fuzz
