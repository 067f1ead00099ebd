#include "runtime/cache/asset_cache.hpp"
#include "runtime/scene/components/ground.hpp"
#include "runtime/scene/scene.hpp"
#include "runtime/sound/engine.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/meshes.hpp"
#include "tests/support/workspace.hpp"

using namespace tetrachord;
using namespace tetrachord::test;

namespace {

/// A scene of silent primitives, which need no cook.
struct Stagehand {
    EntityId group(EntityId parent, const Pose& local) {
        return must(scene.add({.entity = {.name = "group", .parent = parent, .local = local}},
                              std::make_unique<Part>()));
    }

    Result<EntityId> ball(Vec3 position, bool fixed = false, EntityId parent = {}, double birth = 0) {
        const Primitive sphere{Primitive::Form::sphere, Vec3(0.1F)};
        return scene.add(
            {.entity = {.name = "ball",
                        .kind = EntityKind::rigid,
                        .parent = parent,
                        .local = {position},
                        .fixed = fixed,
                        .birth = birth},
             .recipe = Recipe{sphere, plain_steel(), {}, true}},
            std::make_unique<RigidPart>(
                RigidDef{.primitive = sphere, .guided = bool(parent), .surface = {.silent = true}}, fixed));
    }

    EntityId ground() {
        Recipe recipe = slab_recipe(plain_steel(), default_slab, 0);
        recipe.silent = true;
        return must(scene.add(
            {.entity = {.name = "ground", .kind = EntityKind::ground, .fixed = true}, .recipe = recipe},
            std::make_unique<GroundPart>(SurfaceDef{.silent = true}, default_slab)));
    }

    std::vector<EntityImpact> run(int ticks) {
        std::vector<EntityImpact> impacts;
        for (int i = 0; i < ticks; ++i) {
            scene.set_clock(scene.world().now());
            must(scene.admit());
            scene.step();
            impacts.insert(impacts.end(), scene.impacts().begin(), scene.impacts().end());
        }
        return impacts;
    }

    sound::Engine engine;
    AssetCache cache{{}};
    Scene scene{engine, cache};
};

bool encloses(const Extent& outer, const Extent& inner) {
    return all(lessThanEqual(outer.lower, inner.lower)) && all(greaterThanEqual(outer.upper, inner.upper));
}

}  // namespace

TEST_CASE("a group carries its fixed children, and its bounds hold them all") {
    Stagehand hand;
    Scene& scene = hand.scene;
    const EntityId outer = hand.group({}, {{0, 1, 0}, angleAxis(float(pi / 2), Vec3(0, 1, 0))});
    const EntityId inner = hand.group(outer, {{1, 0, 0}});
    const EntityId carried = must(hand.ball({1, 0, 0}, true, inner));
    const EntityId loose = must(hand.ball({0, 0, 1}, false, outer));
    hand.run(30);
    CHECK(distance(scene.find(carried)->pose.position, Vec3(0, 1, -2)) < 1e-5F);
    CHECK(distance(scene.find(loose)->pose.position, Vec3(1, 1 - 9.81 / 8, 0)) < 0.02F);

    scene.find(outer)->local.position.y = 1.1F;
    hand.run(1);
    CHECK(scene.world().pose(scene.find(carried)->body).position.y == Approx(1.1));
    for (const EntityId id : {carried, loose}) {
        const Entity& entity = *scene.find(id);
        for (const Pose& pose : {entity.pose, entity.previous_pose}) {
            CHECK(encloses(entity.bounds, {pose.position - 0.049F, pose.position + 0.049F}));
        }
        CHECK(encloses(scene.find(outer)->bounds, entity.bounds));
    }
    CHECK(length(scene.find(inner)->bounds.upper - scene.find(inner)->bounds.lower) < 0.5F);
    CHECK_FALSE(hand.ball(Vec3(0), true, loose));
}

TEST_CASE("removing an entity takes its children, bodies and voices, and frees its name") {
    Stagehand hand;
    Scene& scene = hand.scene;
    const EntityId group = hand.group({}, {});
    const EntityId first = must(hand.ball(Vec3(0), false, group));
    CHECK(scene.find(must(hand.ball(Vec3(1))))->name == "ball_2");
    hand.run(1);
    const Entity before = *scene.find(first);
    CHECK(before.asset == scene.find(scene.named("ball_2"))->asset);

    scene.remove(group);
    CHECK(scene.find(first) == nullptr);
    CHECK_FALSE(scene.world().contains(before.body));
    CHECK_FALSE(hand.engine.contains(before.voice_id()));
    CHECK(scene.roots().size() == 1);
    CHECK(scene.find(must(hand.ball(Vec3(2))))->name == "ball");
    CHECK(scene.find(first) == nullptr);
}

TEST_CASE("a body born within a tick lands that much later") {
    const double birth = GENERATE(0.0, 0.004, 0.015);
    Stagehand hand;
    const EntityId ground = hand.ground();
    const EntityId ball = must(hand.ball({0, 0.55F, 0}, false, {}, birth));
    const EntityImpact impact = hand.run(25).at(0);
    CHECK(impact.time == Approx(birth + std::sqrt(1 / 9.81)).margin(3e-4));
    CHECK((impact.a == ball && impact.b == ground));
    CHECK(length(impact.point) < 2e-3F);
}

TEST_CASE("an impact on the ground sounds from the slab under it") {
    Stagehand hand;
    const EntityId id = hand.ground();
    hand.run(1);
    const auto heard = [&](Vec3 point) {
        return hand.scene.voice_touch({.body = hand.scene.find(id)->body, .point_local = point});
    };
    const VoiceTouch near = heard({0, 0, 0});
    const VoiceTouch far = heard({-37.3F, 0, 12.1F});
    CHECK(near.body != far.body);
    CHECK(heard({0.1F, 0, 0}).body == near.body);
    for (const VoiceTouch& touch : {near, far}) {
        CHECK(hand.engine.contains(touch.body));
        CHECK(all(lessThanEqual(abs(touch.point_local), default_slab * 0.5001F)));
        CHECK(touch.point_local.y == Approx(default_slab.y / 2));
    }
}

TEST_CASE("a picked body follows the hand, and keeps its speed when let go") {
    Stagehand hand;
    Scene& scene = hand.scene;
    hand.ground();
    const EntityId ball = must(hand.ball({0, 0.05F, 0}));
    hand.run(60);
    CHECK_FALSE(scene.grab(scene.pick({1, 1, 0}, {0, -1, 0}).value()));
    const Pick pick = scene.pick({0, 1, 0}, {0, -2, 0}).value();
    CHECK(pick.entity == ball);
    CHECK(pick.distance == Approx(0.9).margin(1e-3));

    REQUIRE(scene.grab(pick));
    scene.drag({0, 0.6F, 0});
    hand.run(60);
    CHECK(distance(scene.find(ball)->pose.position, Vec3(0, 0.55, 0)) < 2e-3F);
    for (int tick = 1; tick <= 40; ++tick) {
        scene.drag({tick * 2.0F / ticks_per_second, 0.6F, 0});
        hand.run(1);
    }
    scene.let_go();
    hand.run(5);
    CHECK(scene.world().velocity(scene.find(ball)->body).linear.x == Approx(2).epsilon(0.02));
}

namespace {

template <System::Phase when>
struct Stepper : System {
    explicit Stepper(Scene& /*scene*/) {}
    [[nodiscard]] Phase phase() const override { return when; }
    void after_step(Scene& scene) override { scene.caption += std::to_string(static_cast<int>(when)); }
};

}  // namespace

TEST_CASE("systems step in the order of their phases, whichever was asked for first") {
    sound::Engine engine;
    AssetCache cache({});
    Scene scene(engine, cache);
    scene.system<Stepper<System::Phase::host>>();
    scene.system<Stepper<System::Phase::soft_bodies>>();
    scene.system<Stepper<System::Phase::water>>();
    scene.step();
    CHECK(scene.caption == "012");
}
