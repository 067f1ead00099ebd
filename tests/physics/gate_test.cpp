// Motion and events against closed forms.
#include <cmath>

#include "tests/physics/rig.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/meshes.hpp"

namespace tetrachord::test {

using namespace physics;

namespace {

/// Gravity that makes the level ground a slope, falling along x.
WorldSettings on_slope(double degrees) {
    const double angle = degrees * pi / 180;
    return {.gravity = earth_gravity * Vec3(std::sin(angle), -std::cos(angle), 0)};
}

}  // namespace

TEST_CASE("a bounce follows theory wherever in the tick it falls") {
    const float restitution = GENERATE(0.3F, 0.9F);
    const Shape shape =
        GENERATE(Shape(Sphere{0.01F}), Shape(Box{Vec3(0.02F)}), Shape(Cylinder{0.02F, 0.02F}));
    for (int phase = 0; phase < 17; ++phase) {
        const double fall_seconds = 0.3 + phase / 16.0 / ticks_per_second;
        const double height = earth_gravity * square(fall_seconds) / 2;
        CAPTURE(restitution, shape.index(), phase);
        Rig rig;
        rig.add_ground({.restitution = restitution});
        const BodyId ball = rig.add({.shape = shape,
                                     .pose = {{0, 0.01 + height, 0}},
                                     .mass = 2,
                                     .finish = {.restitution = restitution}});
        rig.run(0.35);
        REQUIRE(rig.impacts.size() == 1);
        const Impact& impact = rig.impacts[0];
        const double speed = earth_gravity * fall_seconds;
        CHECK(rig.seconds_of(impact) == Approx(fall_seconds).margin(5e-5));
        CHECK(impact.speed == Approx(speed).epsilon(0.002));
        CHECK(impact.impulse == Approx(2 * (1 + restitution) * speed).epsilon(0.002));
        CHECK(rig.energy(ball) / (2 * earth_gravity) - 0.01 ==
              Approx(square(restitution) * height).epsilon(0.005));
    }
}

TEST_CASE("each bounce of a series comes on time, and the last hands the rest to the sound") {
    const Finish finish{.restitution = 0.8F};
    Rig rig;
    rig.add_ground(finish);
    const BodyId ball = rig.add({.shape = Sphere{0.008F}, .pose = {{0, 0.508F, 0}}, .finish = finish});
    rig.run(4);
    REQUIRE(rig.impacts.size() > 12);
    double time = std::sqrt(1 / earth_gravity);
    double flight = 2 * time;
    for (const Impact& impact : rig.impacts) {
        CHECK(rig.seconds_of(impact) == Approx(time).margin(3e-4));
        flight *= 0.8;
        time += flight;
        CHECK(impact.rebound_seconds == Approx(&impact == &rig.impacts.back() ? flight : 0).epsilon(0.02));
    }
    CHECK(rig.world.asleep(ball));
    CHECK(rig.position(ball).y == Approx(0.008).margin(5e-5));
}

TEST_CASE("round things roll down a slope as their inertia says, with travel and no slip") {
    const Quat lying = angleAxis(static_cast<float>(pi / 2), Vec3(1, 0, 0));
    const double hoop = 1 / (2 + (0.75 * square(0.003) + square(0.027) - square(0.03)) / square(0.03));
    const auto [shape, share] = GENERATE_COPY(
        table<Shape, double>({{Sphere{0.03F}, 5.0 / 7},
                              {Cylinder{0.03F, 0.1F}, 2.0 / 3},
                              {cooked(lathe({{0, 0}, {0.03, 0}, {0.03, 0.1}, {0, 0.1}}, 32)), 2.0 / 3},
                              {cooked(ring_surface(0.027, 0.003)), hoop}}));
    const bool on_mesh = GENERATE(false, true);
    CAPTURE(share, shape.index(), on_mesh);
    const Finish finish{.friction = 0.8F, .rolling_resistance = 0};
    Rig rig(on_slope(15));
    static const Mesh slab = cooked(box_surface({3, 0.04, 1}));
    rig.add({.shape = on_mesh ? Shape(slab) : Shape(Plane{}),
             .motion = Motion::fixed,
             .pose = {{0, on_mesh ? -0.02F : 0, 0}},
             .finish = finish});
    const BodyId body = rig.add({.shape = shape, .pose = {{0, 0.03F, 0}, lying}, .finish = finish});
    rig.run(1);
    const double speed = share * earth_gravity * std::sin(15 * pi / 180);
    CHECK(rig.world.velocity(body).linear.x == Approx(speed).epsilon(0.01));
    CHECK(rig.impacts.empty());
    REQUIRE(rig.world.contacts().size() == 1);
    const Contact& contact = rig.world.contacts()[0];
    CHECK(contact.slip_speed < 0.02 * speed);
    CHECK(contact.travel_speed_a == Approx(speed).epsilon(0.05));
    CHECK(contact.travel_speed_b == Approx(speed).epsilon(0.05));
    CHECK(contact.load ==
          Approx(rig.world.view(body)->mass * earth_gravity * std::cos(15 * pi / 180)).epsilon(0.1));
}

TEST_CASE("a box starts to slide at its friction angle") {
    const double friction = std::sqrt(0.9 * 0.4);
    const double offset = GENERATE(-0.2, 0.2, 10.0);
    const double degrees = std::atan(friction) * 180 / pi + offset;
    Rig rig(on_slope(degrees));
    rig.add_ground({.friction = 0.9F});
    const BodyId box = rig.add({.shape = Box{{0.1F, 0.04F, 0.1F}},
                                .pose = {{0, 0.02F, 0}, angleAxis(0.4F, Vec3(0, 1, 0))},
                                .finish = {.friction = 0.4F}});
    rig.run(2);
    CHECK(rig.impacts.empty());
    if (offset < 0) {
        CHECK(std::abs(rig.position(box).x) < 1e-4);
        return;
    }
    const double speed =
        2 * earth_gravity * (std::sin(degrees * pi / 180) - friction * std::cos(degrees * pi / 180));
    CHECK(rig.world.velocity(box).linear.x == Approx(speed).epsilon(0.02));
    REQUIRE(rig.world.contacts().size() == 1);
    const Contact& contact = rig.world.contacts()[0];
    CHECK(contact.slip_speed == Approx(speed).epsilon(0.02));
    CHECK(contact.travel_speed_a == 0);
    CHECK(contact.travel_speed_b == Approx(speed).epsilon(0.02));
    CHECK(length(contact.a.drag_local) == Approx(friction).epsilon(0.01));
}

TEST_CASE("rolling resistance slows a ball by its share of the weight") {
    const Finish finish{.rolling_resistance = 0.02F};
    Rig rig;
    rig.add_ground(finish);
    const BodyId ball = rig.add({.shape = Sphere{0.02F},
                                 .pose = {{0, 0.02F, 0}},
                                 .velocity = {{0.5F, 0, 0}, {0, 0, -25}},
                                 .finish = finish});
    rig.run(2);
    CHECK(rig.world.velocity(ball).linear.x == Approx(0.5 - 2 * 0.02 * earth_gravity * 5 / 7).epsilon(0.01));
    rig.run(3);
    CHECK(rig.world.asleep(ball));
}

TEST_CASE("a stack of ten boxes stands for a minute in silence, with sleeping off") {
    const float side = GENERATE(0.016F, 0.1F, 1.0F);
    const bool untidy = GENERATE(false, true);
    CAPTURE(side, untidy);
    Rig rig({.sleeping = false});
    rig.add_ground();
    Random random(3);
    BodyId top;
    for (int i = 0; i < 10; ++i) {
        const float off = untidy ? random.uniform(-0.1F, 0.1F) : 0;
        top = rig.add({.shape = Box{Vec3(side)},
                       .pose = {side * Vec3(off, i + 0.5F, 0), angleAxis(5 * off, Vec3(0, 1, 0))}});
    }
    const Vec3 start = rig.position(top);
    float fastest = 0;
    rig.run(60, [&] {
        for (const Contact& contact : rig.world.contacts()) {
            fastest = std::max({fastest, contact.slip_speed, contact.travel_speed_a, contact.travel_speed_b});
        }
    });
    CHECK(rig.impacts.empty());
    CHECK(fastest == 0);
    CHECK(distance(rig.position(top), start) < 0.02F * side);
    CHECK(rig.world.contacts().size() == 10);
}

TEST_CASE("a marble circles a loose bowl for ten seconds with no impact and no gain of energy") {
    static const Mesh bowl = cooked(bowl_surface(0.07, 0.003, 48));
    const float resistance = GENERATE(0.0F, 0.001F);
    const float polar = GENERATE(0.6F, 1.1F);
    CAPTURE(resistance, polar);
    const Finish finish{.rolling_resistance = resistance};
    Rig rig;
    rig.add_ground(finish);
    const Vec3 centre(0, 0.073F, 0);
    const BodyId dish = rig.add({.shape = bowl,
                                 .pose = {centre + Vec3(bowl.asset->facts.origin)},
                                 .density = 2400,
                                 .finish = finish});
    const Vec3 outward(std::sin(polar), -std::cos(polar), 0);
    const Vec3 velocity(0, 0, std::sqrt(5.0F / 7 * earth_gravity * 0.062F * outward.x * std::tan(polar)));
    const BodyId marble = rig.add({.shape = Sphere{0.008F},
                                   .pose = {centre + 0.062F * outward},
                                   .velocity = {velocity, cross(velocity, outward) / 0.008F},
                                   .density = 2500,
                                   .finish = finish});

    const double at_rest = rig.energy(dish) + rig.world.view(marble)->mass * earth_gravity * 0.011;
    const auto spare_energy = [&] { return rig.energy(dish) + rig.energy(marble) - at_rest; };
    const double start = spare_energy();
    double most = 0;
    int ticks_in_touch = 0;
    rig.run(10, [&] {
        most = std::max(most, spare_energy());
        for (const Contact& contact : rig.world.contacts())
            ticks_in_touch += contact.a.body == marble && contact.travel_speed_b > 0.05F;
    });
    CHECK(rig.impacts.empty());
    CHECK(ticks_in_touch == 600);
    CHECK(most < 1.005 * start);
    CHECK(spare_energy() < start);
    CHECK(spare_energy() > (resistance == 0 ? 0.8 : 0.3) * start);
}

TEST_CASE("nothing passes through a 2 mm wall") {
    static const std::array<Shape, 2> walls{Box{{0.002F, 0.5F, 0.5F}},
                                            cooked(box_surface({0.002, 0.5, 0.5}))};
    static const std::array<Shape, 8> shots{Sphere{0.005F},
                                            Particle{0.0005F},
                                            Box{Vec3(0.01F)},
                                            Box{{0.001F, 0.04F, 0.03F}},
                                            Capsule{0.001F, 0.05F},
                                            Cylinder{0.01F, 0.001F},
                                            cooked(ring_surface(0.01, 0.001)),
                                            cooked(box_surface(DVec3(0.016)))};
    const float speed = GENERATE(10.0F, 100.0F);
    Random random(11);
    for (int trial = 0; trial < 320; ++trial) {
        CAPTURE(speed, trial % 2, trial / 2 % 8, trial);
        Rig rig({.gravity = Vec3(0), .capacity = 2});
        const BodyId wall = rig.add({.shape = walls[trial % 2],
                                     .motion = trial / 16 % 2 == 0 ? Motion::fixed : Motion::dynamic,
                                     .density = 8000});
        const Vec3 heading = normalize(Vec3(1, random.uniform(-1, 1), random.uniform(-1, 1)));
        const BodyId shot =
            rig.add({.shape = shots[trial / 2 % 8],
                     .pose = {heading * -random.uniform(0.06F, 0.2F), random_rotation(random)},
                     .velocity = {speed * heading, random_rotation(random) * Vec3(40, 0, 0)}});
        rig.run(1.0 / 30);
        REQUIRE(!rig.impacts.empty());
        // It may have skidded off the edge, but it is not heading on through.
        const Vec3 where = rig.world.pose(wall).to_local(rig.position(shot));
        CHECK((where.x < 0 || std::max(std::abs(where.y), std::abs(where.z)) > 0.25F));
        CHECK(rig.world.velocity(shot).linear.x < 0.3F * speed);
    }
}

TEST_CASE("fast marbles stay inside a hollow ball with a 2 mm wall") {
    std::vector<glm::dvec2> outline;
    for (int i = 0; i <= 24; ++i)
        outline.emplace_back(i % 24 == 0 ? 0 : 0.15 * std::sin(pi * i / 24), -0.15 * std::cos(pi * i / 24));
    for (int i = 24; i >= 0; --i) outline.push_back(outline[i] * (0.148 / 0.15));
    Rig rig;
    rig.add({.shape = cooked(lathe(outline, 48)), .motion = Motion::fixed});
    Random random(5);
    std::vector<BodyId> marbles(24);
    for (std::size_t i = 0; i < marbles.size(); ++i) {
        const Quat turn = random_rotation(random);
        const Shape shape = i % 3 == 0   ? Shape(Particle{})
                            : i % 3 == 1 ? Shape(Sphere{0.005F})
                                         : Shape(Box{Vec3(0.008F)});
        marbles[i] = rig.add({.shape = shape,
                              .pose = {turn * Vec3(random.uniform(0.05F, 0.14F), 0, 0)},
                              .velocity = {turn * Vec3(0, 10, 0)},
                              .finish = {0.05F, 0.9F}});
    }
    float furthest = 0;
    rig.run(2, [&] {
        for (const BodyId marble : marbles) furthest = std::max(furthest, length(rig.position(marble)));
    });
    CHECK(furthest < 0.148F);
}

}  // namespace tetrachord::test
