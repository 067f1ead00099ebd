// Soft bodies among a host's rigid ones, against Newton's laws.
#include "tests/softbody/host.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/ringing_asset.hpp"

namespace tetrachord::test {
namespace {

constexpr float gravity = 9.81F;

/// A body of the host's own physics, which never turns.
struct HostBody {
    HostBody(const SoftHost& host, TcColliderSettings settings)
        : mass(settings.mass),
          position(vec(settings.motion.position)),
          velocity(vec(settings.motion.velocity)) {
        settings.type = TC_DYNAMIC;
        collider = host.add(settings);
    }

    /// Ticks the host, by symplectic Euler.
    void tick(SoftHost& host, int rate, Vec3 fall) {
        const TcMotion motion{{position.x, position.y, position.z}, {}, {velocity.x, velocity.y, velocity.z}};
        must(tc_soft_move_collider(host.world, collider, &motion));
        host.tick(rate);
        velocity += (fall + host.load(collider)[0] / mass) / static_cast<float>(rate);
        position += velocity / static_cast<float>(rate);
    }

    float mass;
    Vec3 position;
    Vec3 velocity;
    TcCollider collider = 0;
};

TEST_CASE("at any tick rate a body falls smoothly, and lands when it should, audibly") {
    const int rate = GENERATE(30, 50, 60, 240);
    INFO(rate);
    SoftHost host;
    const TcCollider floor = host.add({.shape = TC_PLANE});
    const TcSoftBody cube = host.add_cube({.position = {0, 0.6F, 0}});
    const double landing = std::sqrt(2 * 0.5 / gravity);
    std::vector<double> impacts;
    for (int tick = 1; tick <= rate / 2; ++tick) {
        host.tick(rate);
        const double now = static_cast<double>(tick) / rate;
        std::array<TcVec3, 8> corners{};
        must(tc_soft_read_vertices(host.world, cube, corners.data(), nullptr, corners.size()));
        if (now < landing - 1.0 / 60)
            CHECK(std::ranges::min(corners, {}, &TcVec3::y).y ==
                  Approx(0.5 - gravity * now * now / 2).margin(0.006));
        TcSoftImpact impact{};
        std::size_t count = 0;
        must(tc_soft_get_impacts(host.world, &impact, 1, &count));
        if (count == 0) continue;
        CHECK((impact.body == cube && impact.collider == floor && impact.other == 0));
        impacts.push_back(now - 1.0 / rate + impact.time);
    }
    REQUIRE(!impacts.empty());
    CHECK(impacts.front() == Approx(landing).margin(0.005));
    CHECK(peak(between(host.heard, 0, landing - 0.005)) == 0);
    CHECK(peak(between(host.heard, landing, landing + 0.04)) > 1e-3);
}

TEST_CASE("a floor takes the impulse that the body loses, and then its weight where it lies, asleep too") {
    const int rate = GENERATE(50, 60, 240);
    INFO(rate);
    SoftHost host;
    const TcCollider floor =
        host.add({.shape = TC_BOX, .sides = {4, 1, 4}, .motion = {.position = {0, -0.5F, 0}}});
    const TcSoftBody cube = host.add_cube({.position = {0.5F, 0.2F, 0}}, 1);
    double impulse = 0;
    for (int tick = 0; tick < 5 * rate; ++tick) {
        host.tick(rate);
        impulse += host.load(floor)[0].y / rate;
    }
    const float weight = soft_cube_mass * gravity;
    CHECK(impulse == Approx(-5 * weight).epsilon(0.01));
    CHECK(host.state(cube).asleep == 1);
    CHECK(host.load(floor)[0].y == Approx(-weight).epsilon(0.02));
    CHECK(host.load(floor)[1].z == Approx(-weight * host.state(cube).motion.position.x).epsilon(0.03));
    CHECK(peak(host.heard) == 0);

    must(tc_soft_destroy_collider(host.world, floor));
    for (int tick = 0; tick < rate / 2; ++tick) host.tick(rate);
    CHECK(host.state(cube).motion.velocity.y == Approx(-gravity / 2).epsilon(0.05));
}

TEST_CASE("a host's body that strikes a soft one keeps the momentum, and gains no energy") {
    const int rate = GENERATE(30, 50, 60, 240);
    const auto [shape, mass] =
        GENERATE(std::pair(TC_SPHERE, 0.2F), std::pair(TC_CAPSULE, 2.0F), std::pair(TC_BOX, 20.0F));
    INFO(rate << " Hz, " << mass << " kg");
    SoftHost host({.weightless = 1});
    const TcSoftBody cube = host.add_cube({}, 1);
    HostBody shot(host, {.shape = shape,
                         .sides = {0.1F, 0.3F, 0.3F},
                         .radius = 0.05F,
                         .length = 0.3F,
                         .mass = mass,
                         .motion = {.position = {-0.3F, 0, 0}, .velocity = {2, 0, 0}}});
    for (int tick = 0; tick < rate / 2; ++tick) shot.tick(host, rate, Vec3(0));
    const float speed = host.state(cube).motion.velocity.x;
    CHECK(mass * shot.velocity.x + soft_cube_mass * speed == Approx(2 * mass).epsilon(0.01));
    CHECK(shot.velocity.x <= speed + 0.01F);
    CHECK(mass * square(shot.velocity.x) + soft_cube_mass * square(speed) <= 4 * mass);
}

TEST_CASE("a host's box comes to rest on a soft body, and the floor carries both") {
    const int rate = GENERATE(50, 60, 120);
    INFO(rate);
    SoftHost host;
    const TcCollider floor = host.add({.shape = TC_PLANE});
    host.add_cube({.position = {0, 0.1F, 0}}, 1);
    HostBody lid(
        host,
        {.shape = TC_BOX, .sides = {0.3F, 0.04F, 0.3F}, .mass = 3, .motion = {.position = {0, 0.25F, 0}}});
    for (int tick = 0; tick < 4 * rate; ++tick) lid.tick(host, rate, {0, -gravity, 0});
    CHECK(lid.position.y == Approx(0.22).margin(0.01));
    CHECK(length(lid.velocity) < 0.02);
    CHECK(host.load(floor)[0].y == Approx(-(3 + soft_cube_mass) * gravity).epsilon(0.05));
}

TEST_CASE("a kinematic paddle pushes a body along the floor, against its friction") {
    SoftHost host;
    const TcCollider floor = host.add({.shape = TC_PLANE, .friction = 0.18F});  // 0.3, with the cube's 0.5
    const TcSoftBody cube = host.add_cube({.position = {0, 0.1F, 0}}, 1);
    const TcCollider paddle =
        host.add({.shape = TC_BOX, .sides = {0.1F, 0.1F, 0.5F}, .type = TC_KINEMATIC, .friction = 1e-6F});
    Vec3 on_floor(0);
    Vec3 on_paddle(0);
    for (int tick = 0; tick < 180; ++tick) {
        const TcMotion motion{.position = {-0.16F + 0.3F * static_cast<float>(tick) / 60, 0.06F, 0},
                              .velocity = {0.3F, 0, 0}};
        must(tc_soft_move_collider(host.world, paddle, &motion));
        host.tick();
        if (tick < 60) continue;
        on_floor += host.load(floor)[0] / 120.0F;
        on_paddle += host.load(paddle)[0] / 120.0F;
    }
    CHECK(host.state(cube).motion.position.x == Approx(0.89).margin(0.02));
    CHECK(on_floor.x == Approx(0.3 * soft_cube_mass * gravity).epsilon(0.1));
    CHECK(on_paddle.x == Approx(-on_floor.x).epsilon(0.1));
}

TEST_CASE("a soft body rings the engine's body that its collider names") {
    const std::vector<std::byte> bytes = must(encode_asset(ringing_asset({150})));
    const auto ring = [&](bool named) {
        SoftHost host;
        TcBodySettings bar{.fixed = 1};
        TcBody sound = 0;
        must(tc_load_model(host.engine, bytes.data(), bytes.size(), &bar.model));
        must(tc_create_body(host.engine, &bar, &sound));
        host.add({.shape = TC_BOX, .sides = {0.4F, 0.02F, 0.3F}, .sound = named ? sound : 0});
        const TcSoftBody cube = host.add_cube({.position = {0, 0.2F, 0}, .velocity = {0, -3, 0}});
        for (int tick = 0; tick < 6; ++tick) host.tick();
        must(tc_soft_destroy_body(host.world, cube));
        for (int tick = 0; tick < 30; ++tick) host.tick();
        return amplitude_at(between(host.heard, 0.35, 0.6), 150);
    };
    CHECK(ring(false) == 0);
    CHECK(ring(true) > 1e-3);
}

}  // namespace
}  // namespace tetrachord::test
