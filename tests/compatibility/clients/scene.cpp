// runtime/scene/scene.hpp and part.hpp, and runtime/script/session.hpp, with the library tetrachord_script.
// The argument is whole.tetc.
#include "runtime/scene/scene.hpp"

#include "runtime/scene/part.hpp"
#include "runtime/script/session.hpp"
#include "tests/compatibility/clients/client.hpp"

using namespace client;
using namespace tetrachord;

namespace {

void names() {
    AGGREGATE(Tuning, FIELD(gravity, Vec3), FIELD(stiffness, float), FIELD(damping, float),
              FIELD(pressure, float));
    AGGREGATE(Pick, FIELD(entity, EntityId), FIELD(point, Vec3), FIELD(distance, float));
    AGGREGATE(EntityDef, FIELD(entity, Entity), FIELD(recipe, std::optional<Recipe>),
              FIELD(origin, std::string), FIELD(by_source_origin, bool));
    AGGREGATE(Blow, FIELD(time, double), FIELD(a, EntityId), FIELD(b, EntityId), FIELD(point, Vec3),
              FIELD(impulse, float), FIELD(speed, float), FIELD(name_a, std::string),
              FIELD(name_b, std::string));
    AGGREGATE(Stem, FIELD(name, std::string), FIELD(voice, BodyId));
    AGGREGATE(Tally, FIELD(collision_ms, float), FIELD(oscillation_ms, float), FIELD(bubbles, std::uint64_t));
    are<std::uint32_t>(max_entities);
    are<std::size_t>(max_shapes);
    AGGREGATE(Extent, FIELD(lower, Vec3), FIELD(upper, Vec3));
    AGGREGATE(Look, FIELD(visible, bool), FIELD(colour, std::optional<Vec3>), FIELD(texture, Path),
              FIELD(opacity, float), FIELD(glow, float));
    AGGREGATE(Figure, FIELD(positions, std::vector<Vec3>), FIELD(normals, std::vector<Vec3>),
              FIELD(particles, std::vector<Vec3>), FIELD(particle_radius, float), FIELD(liquid, bool),
              FIELD(streaks, std::vector<Vec4>), FIELD(springs, std::vector<Edge>));
    AGGREGATE(Entity, FIELD(id, EntityId), FIELD(name, std::string), FIELD(kind, EntityKind),
              FIELD(parent, EntityId), FIELD(children, std::vector<EntityId>), FIELD(local, Pose),
              FIELD(pose, Pose), FIELD(previous_pose, Pose), FIELD(bounds, Extent),
              FIELD(asset, std::shared_ptr<const Asset>), FIELD(material, Material), FIELD(look, Look),
              FIELD(figure, Figure), FIELD(fixed, bool), FIELD(body, BodyId), FIELD(voice, BodyId),
              FIELD(controls, sound::Controls), FIELD(loading, sound::Controls), FIELD(birth, double));
    AGGREGATE(Camera, FIELD(pose, Pose), FIELD(field_of_view, float), FIELD(focus, float));
    AGGREGATE(Light, FIELD(kind, Light::Kind), FIELD(position, Vec3), FIELD(direction, Vec3),
              FIELD(colour, Vec3), FIELD(intensity, float));
    are<EntityKind>(EntityKind::group, EntityKind::ground, EntityKind::rigid, EntityKind::soft,
                    EntityKind::water, EntityKind::source);
    AGGREGATE(SessionOptions, FIELD(script, Path), FIELD(mesh, Path), FIELD(live, bool), FIELD(stems, bool),
              FIELD(sound, sound::Settings), FIELD(cache, CacheOptions),
              FIELD(print, std::function<void(const std::string&)>),
              FIELD(stuck, std::function<void(const Error&)>));
    AGGREGATE(KeyHelp, FIELD(key, std::string), FIELD(action, std::string));
    AGGREGATE(Recipe, FIELD(source, std::variant<Primitive, Path>), FIELD(material, std::optional<Material>),
              FIELD(flags, std::vector<std::string>), FIELD(silent, bool));
    AGGREGATE(Primitive, FIELD(form, Primitive::Form), FIELD(sides, Vec3), FIELD(wall, float));
    AGGREGATE(CacheOptions, FIELD(folder, Path), FIELD(supplied, std::vector<Path>), FIELD(tools, Path),
              FIELD(cooks, unsigned), FIELD(max_bytes, std::uint64_t),
              FIELD(report, std::function<void(const std::string&)>));
    are<Light::Kind>(Light::Kind::sun, Light::Kind::point);
    are<Primitive::Form>(Primitive::Form::sphere, Primitive::Form::box, Primitive::Form::cylinder,
                         Primitive::Form::capsule);
    EXPECT(!key_names().empty());
    Extent extent;
    EXPECT(extent.empty());
    extent.include({Vec3(0), Vec3(1)});
    EXPECT(!extent.empty());
}

struct Counter : System {
    explicit Counter(Scene& /*scene*/) {}
    void before_step(Scene& /*scene*/) override { ++calls; }
    void after_step(Scene& /*scene*/) override { ++calls; }
    int calls = 0;
};

/// A kind of entity of the client's own, which overrides all that a Part can.
class Ball : public Part {
public:
    Status start(Scene& scene, Entity& entity) override {
        TETRACHORD_TRY(scene.add_body(entity, {.shape = physics::Sphere{0.05F}, .pose = entity.pose}));
        return scene.adopt_voice(entity, scene.engine().add(sound::OscillatorDef{scene.voice_def(entity)}));
    }
    void stop(Scene& scene, Entity& entity) override { Part::stop(scene, entity); }
    [[nodiscard]] bool carried() const override { return false; }
    void before_step(Scene& scene, Entity& entity) override { Part::before_step(scene, entity); }
    bool after_step(Scene& scene, Entity& entity) override {
        entity.pose = scene.world().pose(entity.body);
        return true;
    }
    [[nodiscard]] Extent extent(const Scene& /*scene*/, const Entity& entity) const override {
        return {entity.pose.position - 0.05F, entity.pose.position + 0.05F};
    }
    [[nodiscard]] Touch voiced(Scene& scene, Entity& entity, Touch touch) override {
        return Part::voiced(scene, entity, touch);
    }
    void retune(Scene& scene, Entity& entity) override { Part::retune(scene, entity); }
    Status place(Scene& scene, Entity& entity) override {
        return scene.world().set_pose(entity.body, entity.pose);
    }
    [[nodiscard]] physics::Velocity velocity(const Scene& scene, const Entity& entity) const override {
        return scene.world().velocity(entity.body);
    }
    Status set_velocity(Scene& /*scene*/, Entity& /*entity*/,
                        const physics::Velocity& /*velocity*/) override {
        return unmoving();
    }
    Status push(Scene& scene, Entity& entity, Vec3 impulse, Vec3 point) override {
        return scene.world().apply_impulse(entity.body, impulse, point);
    }
    void pull(Scene& scene, Entity& entity, Vec3 point_local, Vec3 target) override {
        Part::pull(scene, entity, point_local, target);
    }
    [[nodiscard]] std::optional<float> hit(const Entity& entity, Vec3 origin, Vec3 direction) const override {
        return Part::hit(entity, origin, direction);
    }
    [[nodiscard]] double volume(const Entity& entity) const override { return Part::volume(entity); }
    [[nodiscard]] Remarks remarks(const Scene& /*scene*/, const Entity& /*entity*/) const override {
        return {{"radius", 0.05}, {"count", std::size_t{1}}, {"kind", std::string("ball")}};
    }
};

void user(Scene& scene, EntityId ball) {
    Camera camera;
    camera.aim({0, 1, 2}, Vec3(0));
    scene.set_camera(camera);
    EXPECT(scene.camera().pose == camera.pose);
    scene.set_listener(Pose{});
    scene.set_listener(std::nullopt);
    scene.fly_to(camera.pose);
    const std::optional<Pick> pick = scene.pick({0, 5, 0}, {0, -1, 0});
    EXPECT(pick && pick->entity == ball && scene.grab(*pick));
    scene.drag({0, 2, 0});
    scene.let_go();

    scene.aim_direction = {0, 0, -1};
    scene.tuning = Tuning{{0, -1.62F, 0}, 1, 1, 0};
    scene.lights.push_back({Light::Kind::point, {0, 2, 0}});
    scene.caption = "a ball";
    scene.gain_db = scene.host_gain_db = -3;
    are<Tally>(scene.tally);
}

void graph(const Path& file) {
    sound::Engine engine;
    AssetCache cache(CacheOptions{});
    are<bool>(Scene(engine, cache).cooked());
    Scene scene(engine, cache, sound::Tap::stereo);
    EXPECT(scene.configure({.sub_steps = 2}));
    EXPECT(scene.preload(Recipe{file}, "client") && scene.await_assets() && scene.cooked());
    const std::shared_ptr<const Order> order = scene.orders().at(0);
    EXPECT(order->done && scene.model(order->asset));

    const EntityId group =
        must(scene.add({.entity = {.name = "group", .local = {{0, 1, 0}}}}, std::make_unique<Part>()));
    const EntityId id = must(scene.add(
        EntityDef{
            {.name = "ball", .kind = EntityKind::rigid, .parent = group}, std::nullopt, "client", false},
        std::make_unique<Ball>()));
    EXPECT(scene.admit() && scene.named("ball") == id && std::as_const(scene).find(id) != nullptr);
    EXPECT(scene.roots().size() == 1 && scene.entities().size() == 2 && scene.stems().size() == 1);
    Entity& ball = *scene.find(id);
    EXPECT(scene.owner(ball.body) == &ball && scene.voiced(Touch{ball.body}).body == ball.voice);
    EXPECT(scene.place(ball, {{0, 1, 0}}) && scene.carried_pose(ball).position.y == 2);
    scene.set_controls(ball, {.pitch = 2});
    scene.set_loading(ball, {});

    const Counter& counter = scene.system<Counter>();
    for (Frame tick = 0; tick < 30; ++tick) {
        scene.set_clock(800 * tick);
        scene.step();
    }
    EXPECT(counter.calls == 60 && scene.time() == 0.5);
    EXPECT(within(scene.part(ball).velocity(scene, ball).linear.y, -9.81 / 2, 0.02));
    EXPECT(within(1 - scene.local_pose(ball).position.y, 9.81 / 8, 0.05));
    scene.record(Blow{0.5, id, group});
    EXPECT(scene.blows().size() == 1);
    scene.set_clock(24000, 2);
    scene.hold(true);
    EXPECT(scene.clock() == 24000);
    are<Frame>(scene.heard_at(0));

    user(scene, id);
    scene.remove(group);
    EXPECT(scene.find(id) == nullptr);
}

void script() {
    EXPECT(write_file(
        "scene.lua",
        "oscillator { position = { 0, 0, 0 } } on_key('k', 'greets', function() print('hello') end)"));
    std::string printed;
    const std::unique_ptr<Session> session = must(
        Session::open({.script = "scene.lua", .sound = {.seed = 1}, .print = [&](const std::string& line) {
                           printed += line;
                       }}));
    EXPECT(session->key("k", true) && session->keys().at(0).action == "greets");
    EXPECT(session->tick() && session->tick(2));
    session->hold(false);
    EXPECT(session->running() && session->clock() == 2400 && session->scene().entities().size() == 1);
    EXPECT(printed.starts_with("hello") && !session->problem() && session->progress().empty());
    std::vector<float> stereo(2 * 2400);
    session->engine().render(stereo);
    EXPECT(std::ranges::max(stereo) > 0.01F);
}

void live_script() {
    const std::unique_ptr<Session> session = must(Session::open({.script = "scene.lua", .live = true}));
    const int generation = session->generation();
    session->reload();
    EXPECT(session->tick() && session->generation() == generation + 1);
}

}  // namespace

int main(int /*count*/, char** arguments) {
    names();
    graph(arguments[1]);
    script();
    live_script();
}
