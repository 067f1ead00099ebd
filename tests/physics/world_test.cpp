// The world's interface: events, sleep, scripts, queries, repeatability and absurd input.
#include <cmath>
#include <limits>

#include "tests/physics/rig.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/meshes.hpp"

namespace tetrachord::test {

using namespace physics;

namespace {

const std::array<Shape, 5>& one_of_each() {
    static const std::array<Shape, 5> shapes{Sphere{0.03F}, Box{{0.06F, 0.04F, 0.05F}},
                                             Capsule{0.015F, 0.08F}, Cylinder{0.025F, 0.05F},
                                             cooked(ring_surface(0.025, 0.008))};
    return shapes;
}

bool is_bounded(const Rig& rig, BodyId id, float speed) {
    return std::isfinite(length(rig.position(id))) && length(rig.world.velocity(id).linear) <= speed;
}

}  // namespace

TEST_CASE(
    "any two shapes keep their momentum through an impact, gain no energy, and agree on where it fell") {
    Random random(4);
    for (int trial = 0; trial < 250; ++trial) {
        CAPTURE(trial % 5, trial / 5 % 5, trial);
        Rig rig({.gravity = Vec3(0), .capacity = 2});
        const Finish finish{random.uniform(), random.uniform()};
        const BodyId a = rig.add({.shape = one_of_each()[trial % 5],
                                  .pose = {{-0.1F, 0.02F, 0}, random_rotation(random)},
                                  .velocity = {{random.uniform(0.5F, 4), 0, 0}},
                                  .finish = finish});
        const BodyId b = rig.add({.shape = one_of_each()[trial / 5 % 5],
                                  .pose = {Vec3(0), random_rotation(random)},
                                  .finish = finish});
        const auto momentum = [&] {
            return rig.world.view(a)->mass * rig.world.velocity(a).linear +
                   rig.world.view(b)->mass * rig.world.velocity(b).linear;
        };
        const Vec3 before = momentum();
        const double energy = rig.energy(a) + rig.energy(b);
        const std::array shapes{*rig.world.view(a), *rig.world.view(b)};
        rig.run(0.4);
        CHECK(distance(momentum(), before) < 1e-4F * length(before));
        CHECK(rig.energy(a) + rig.energy(b) < 1.001 * energy);
        REQUIRE(!rig.impacts.empty());
        for (const Touch& touch : {rig.impacts[0].a, rig.impacts[0].b}) {
            const BodyView& shape = shapes[touch.body == a ? 0 : 1];
            CHECK(std::abs(shape.distance(shape.pose.to_world(touch.point_local)).distance) < 8e-4F);
            CHECK(length(touch.push_local) == Approx(1));
        }
    }
}

TEST_CASE("an impact passes along a row of touching balls, and reports its curvatures") {
    Rig rig({.gravity = Vec3(0)});
    std::vector<BodyId> balls(5);
    for (int i = 0; i < 5; ++i) {
        balls[i] = rig.add({.shape = Sphere{0.01F},
                            .pose = {{i == 0 ? -0.05F : 0.02F * i, 0, 0}},
                            .velocity = {{i == 0 ? 1 : 0, 0, 0}},
                            .finish = {0, 1}});
    }
    rig.run(0.1);
    REQUIRE(rig.impacts.size() == 4);
    CHECK(rig.world.velocity(balls[4]).linear.x == Approx(1).epsilon(1e-3));
    CHECK(rig.impacts[0].a.curvature == Approx(100));
}

TEST_CASE("a near miss makes no impact") {
    const Shape block = GENERATE(Shape(Box{Vec3(0.1F)}), Shape(cooked(box_surface(DVec3(0.1)))));
    for (int phase = 0; phase < 40; ++phase) {
        Rig rig({.gravity = Vec3(0), .capacity = 2});
        rig.add({.shape = block, .motion = Motion::fixed});
        const Shape shape = phase % 2 == 0 ? Shape(Sphere{0.01F}) : Shape(Box{Vec3(0.02F)});
        const BodyId ball = rig.add({.shape = shape,
                                     .pose = {{-0.2F - 0.0011F * phase, 0.0605F, 0}},
                                     .velocity = {{phase < 20 ? 10 : 1, 0, 0}}});
        rig.run(0.4);
        CHECK(rig.impacts.empty());
        CHECK(rig.world.velocity(ball).linear.y == Approx(0).margin(1e-3));
    }
}

TEST_CASE("a ball bounces off a light box on the ground as off the ground") {
    Rig rig;
    rig.add_ground();
    rig.add({.shape = Box{{0.1F, 0.02F, 0.1F}}, .pose = {{0, 0.01F, 0}}, .mass = 0.5F});
    const BodyId ball = rig.add({.shape = Sphere{0.02F}, .pose = {{0.01F, 2.04F, 0}}, .mass = 1});
    rig.run(0.7);
    REQUIRE(rig.impacts.size() == 1);
    CHECK(rig.energy(ball) / earth_gravity - 0.04 == Approx(0.25 * 2).epsilon(0.03));
}

TEST_CASE("a box that topples lands with an impact") {
    Rig rig;
    rig.add_ground({.friction = 1});
    const Quat leaning = angleAxis(-0.3F, Vec3(0, 0, 1));
    rig.add({.shape = Box{{0.02F, 0.2F, 0.1F}}, .pose = {leaning * Vec3(-0.01F, 0.1F, 0), leaning}});
    rig.run(2);
    REQUIRE(!rig.impacts.empty());
    CHECK(rig.impacts[0].speed == Approx(std::sqrt(3 * earth_gravity * 0.2 * 0.88)).epsilon(0.1));
    CHECK(rig.world.counts().awake == 0);
}

TEST_CASE("a tumbling body keeps its energy and angular momentum") {
    Rig rig({.gravity = Vec3(0)});
    const BodyId body =
        rig.add({.shape = Box{{0.2F, 0.1F, 0.02F}}, .velocity = {.angular = {0.3F, 10, 0.3F}}});
    const auto momentum = [&] {
        return inverse(rig.world.view(body)->inverse_inertia) * rig.world.velocity(body).angular;
    };
    const Vec3 before = momentum();
    const double energy = rig.energy(body);
    float lowest = 1;
    rig.run(20, [&] { lowest = std::min(lowest, (rig.world.pose(body).rotation * Vec3(0, 1, 0)).y); });
    CHECK(lowest < -0.9F);  // about its middle axis, it flips
    CHECK(rig.energy(body) == Approx(energy).epsilon(0.002));
    CHECK(distance(momentum(), before) < 0.02F * length(before));
}

TEST_CASE("a sleeping pair is reported a last time, and wakes when it is disturbed") {
    Rig rig;
    rig.add_ground();
    const BodyId lower = rig.add({.shape = Box{Vec3(0.1F)}, .pose = {{0, 0.05F, 0}}, .mass = 1});
    const BodyId upper = rig.add({.shape = Box{Vec3(0.1F)}, .pose = {{0, 0.15F, 0}}, .mass = 1});
    std::vector<Contact> last;
    rig.run(1, [&] {
        if (!rig.world.contacts().empty())
            last.assign(rig.world.contacts().begin(), rig.world.contacts().end());
    });
    REQUIRE(rig.world.asleep(upper));
    CHECK(rig.world.contacts().empty());
    REQUIRE(last.size() == 2);
    CHECK(last[0].load + last[1].load == Approx(3 * earth_gravity).epsilon(0.01));
    CHECK(last[0].slip_speed + last[0].travel_speed_a + last[0].travel_speed_b == 0);

    SECTION("by the loss of its support") {
        rig.world.remove(lower);
        rig.run(1);
        CHECK(rig.position(upper).y == Approx(0.05).margin(3e-4));
        CHECK(!rig.world.set_velocity(lower, {}));
    }
    SECTION("by a change of force, and not by a steady one") {
        const auto lift = [&] { CHECK(rig.world.apply_force(upper, {0, 4, 0})); };
        rig.run(0.1, lift);
        CHECK(!rig.world.asleep(lower));
        rig.run(1, lift);
        CHECK(rig.world.asleep(lower));
        CHECK(rig.impacts.empty());
    }
    SECTION("by an impulse") {
        REQUIRE(rig.world.apply_impulse(upper, {0, 2, 0}, rig.position(upper)));
        rig.run(0.45);
        REQUIRE(rig.impacts.size() == 1);
        CHECK(rig.impacts[0].speed == Approx(2).epsilon(0.02));
    }
}

TEST_CASE("a kinematic body carries what lies on it, and strikes what lies in its way") {
    Rig rig;
    const BodyId tray = rig.add({.shape = Box{{0.4F, 0.02F, 0.4F}}, .motion = Motion::kinematic});
    const BodyId box = rig.add({.shape = Box{Vec3(0.04F)}, .pose = {{0, 0.03F, 0}}});
    rig.run(1);
    REQUIRE(rig.world.asleep(box));
    int tick = 0;
    const auto path = [&] {
        return Vec3(0.1F, 0.02F, 0) * (1 - std::cos(++tick * tick_seconds * static_cast<float>(pi)));
    };
    rig.run(1, [&] { CHECK(rig.world.move_to(tray, {path()})); });
    rig.run(1);
    CHECK(distance(rig.position(tray), Vec3(0.2F, 0.04F, 0)) < 1e-6F);
    CHECK(distance(rig.position(box), Vec3(0.2F, 0.07F, 0)) < 2e-3F);
    rig.impacts.clear();
    rig.add({.shape = Sphere{0.01F},
             .motion = Motion::kinematic,
             .pose = {{0, 0.07F, 0}},
             .velocity = {{2, 0, 0}}});
    rig.run(0.1);
    REQUIRE(!rig.impacts.empty());
    CHECK(rig.impacts[0].speed == Approx(2).epsilon(0.01));
}

TEST_CASE("rays and boxes find bodies") {
    Rig rig;
    const BodyId ground = rig.add_ground();
    std::vector<BodyId> ids(5);
    for (int i = 0; i < 5; ++i)
        ids[i] = rig.add({.shape = one_of_each()[i], .motion = Motion::fixed, .pose = {{i, 1, 0}}});
    const std::array tops{0.03, 0.02, 0.04, 0.025};
    for (int i = 0; i < 4; ++i) {
        const std::optional<RayHit> hit = rig.world.cast_ray({i, 3, 0}, {0, -2, 0});
        REQUIRE(hit);
        CHECK(hit->body == ids[i]);
        CHECK(hit->distance == Approx(2 - tops[i]).margin(1e-5));
        CHECK(hit->normal.y == Approx(1));
    }
    CHECK(rig.world.cast_ray({4, 3, 0}, {0, -1, 0})->body == ground);  // through the ring
    CHECK(rig.world.cast_ray({4.025F, 3, 0}, {0, -1, 0})->distance == Approx(1.992).margin(5e-5));
    CHECK(!rig.world.cast_ray({0, 3, 0}, {0, -1, 0}, 1));
    std::vector<BodyId> found;
    rig.world.overlapping({{0.5F, -1, -1}, {2.5F, 1, 1}}, found);
    CHECK(found == std::vector{ground, ids[1], ids[2]});
}

TEST_CASE("a heap falls silent, stays in its pen, and does the same each time") {
    const auto play = [] {
        Rig rig;
        std::vector<BodyId> ids;
        for (const BodyDef& def : mixed_heap(120)) ids.push_back(rig.add(def));
        rig.run(10);
        CHECK(rig.world.counts().awake == 0);
        CHECK(std::ranges::is_sorted(rig.impacts, {}, &Impact::start));
        std::vector<float> record;
        for (const BodyId id : std::span(ids).subspan(5)) {
            const Vec3 at = rig.position(id);
            CHECK((std::max(std::abs(at.x), std::abs(at.z)) < 0.19F && at.y > 0.012F));
            record.insert(record.end(), {at.x, at.y, at.z});
        }
        for (const Impact& impact : rig.impacts)
            record.insert(record.end(), {static_cast<float>(impact.start), impact.impulse});
        return record;
    };
    CHECK((play() == play()));
}

TEST_CASE("impossible input is refused") {
    const float nan = std::numeric_limits<float>::quiet_NaN();
    CHECK(!World::create({.gravity = Vec3(nan)}));
    CHECK(!World::create({.sub_steps = 0}));
    Rig rig({.capacity = 1});
    for (const BodyDef& def : std::vector<BodyDef>{{.shape = Sphere{1e-6F}},
                                                   {.shape = Box{{1, nan, 1}}},
                                                   {.shape = Cylinder{-1, 1}},
                                                   {.shape = Capsule{1, 1}},
                                                   {.shape = Plane{}},
                                                   {.shape = Mesh{}},
                                                   {.shape = Mesh{std::make_shared<Asset>()}},
                                                   {.pose = {Vec3(nan)}},
                                                   {.pose = {Vec3(0), Quat(0, 0, 0, 0)}},
                                                   {.velocity = {{1000, 0, 0}}},
                                                   {.density = 0},
                                                   {.mass = nan},
                                                   {.finish = {.restitution = 2}}}) {
        const Result<BodyId> added = rig.world.add(def);
        REQUIRE(!added);
        CHECK(!added.error().remedy.empty());
    }
    const BodyId ball = rig.add({});
    CHECK(!rig.world.add({}));
    CHECK(!rig.world.apply_impulse(ball, Vec3(nan), Vec3(0)));
    CHECK(!rig.world.apply_force(ball, Vec3(nan)));
    CHECK(!rig.world.move_to(ball, {}));
    CHECK(!rig.world.cast_ray(Vec3(nan), Vec3(1)));
    CHECK(rig.world.apply_impulse(ball, Vec3(1e15F), Vec3(1, 0, 0)));
    rig.run(0.1);
    CHECK(is_bounded(rig, ball, max_speed * 1.001F));
}

TEST_CASE("absurd scenes stay bounded") {
    Rig rig;
    rig.add_ground();
    std::vector<BodyId> ids;
    SECTION("bodies spawned inside each other part gently") {
        for (int i = 0; i < 40; ++i)
            ids.push_back(rig.add({.shape = one_of_each()[i % 5], .pose = {{0, 0.01F, 0}}}));
    }
    SECTION("a crowd in one place") {
        for (int i = 0; i < 300; ++i)
            ids.push_back(rig.add({.shape = Sphere{0.01F}, .pose = {{0, 0.1F, 0}}}));
    }
    SECTION("a mass ratio of a million") {
        ids.push_back(rig.add({.shape = Box{Vec3(0.1F)}, .pose = {{0, 0.05F, 0}}, .mass = 0.001F}));
        ids.push_back(rig.add({.shape = Box{Vec3(0.1F)}, .pose = {{0.01F, 0.3F, 0}}, .mass = 1000}));
    }
    SECTION("the smallest and the largest bodies") {
        ids.push_back(rig.add({.shape = Box{Vec3(1000)}, .pose = {{0, 500.1F, 0}}}));
        ids.push_back(rig.add({.shape = Box{Vec3(min_size)}, .pose = {{600, 0.1F, 0}}}));
    }
    rig.run(1.5);
    for (const BodyId id : ids) {
        CHECK(is_bounded(rig, id, 5));
        CHECK(rig.position(id).y > -0.01F);
    }
    CHECK(std::ranges::all_of(rig.impacts, [](const Impact& impact) {
        return impact.speed < 10 && std::isfinite(impact.impulse);
    }));
}

}  // namespace tetrachord::test
