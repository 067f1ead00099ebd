// Rigid bodies that squeeze a soft one, or that it is pinned to.
#include "tests/physics/soft/rig.hpp"
#include "tests/support/catch.hpp"

namespace tetrachord::test {
namespace {

/// A 0.1 m rubber ball, which a thin plate has squeezed by 15 mm at 0.1 m/s.
struct Press {
    Press() { carry(-0.1F, 0.2); }

    void carry(float speed, double seconds) {
        for (long tick = 0; tick < std::lround(seconds * ticks_per_second); ++tick) {
            if (speed != 0)
                must(rig.rigid.move_to(
                    plate, {rig.rigid.pose(plate).position + Vec3(0, speed * physics::tick_seconds, 0)}));
            rig.run(physics::tick_seconds);
            for (const soft::SoftImpact& impact : rig.world.impacts())
                hardest = std::max(hardest, impact.speed);
        }
    }

    /// m by which the ball stands above the plate's underside.
    [[nodiscard]] float overlap() const {
        return rig.world.shell(ball).bounds.upper.y - rig.rigid.view(plate)->bounds.lower.y;
    }

    SoftRig rig;
    soft::SoftId ball = rig.add(
        soft_shape(sphere_surface(0.05, 3), {.mass = 0.55F, .young = 5e6F, .loss = 0.1F}), {0, 0.05F, 0});
    BodyId plate = must(rig.rigid.add({.shape = physics::Box{{0.4F, 0.004F, 0.4F}},
                                       .motion = physics::Motion::kinematic,
                                       .pose = {{0, 0.107F, 0}}}));
    float hardest = 0;  // m/s, of any impact
};

TEST_CASE("a plate that stops dead on a ball, and later lifts, never jolts it") {
    Press press;
    press.carry(0, 2);
    CHECK(press.overlap() < 1e-3F);
    CHECK(press.rig.world.measures(press.ball).asleep);
    press.carry(0.2F, 0.5);
    CHECK(press.rig.position(press.ball).y == Approx(0.05).margin(0.002));
    CHECK(press.hardest < 0.25F);
}

TEST_CASE("a squeezed ball does not spring through a plate that jumps back") {
    Press press;
    press.carry(0, 0.2);
    must(press.rig.rigid.set_pose(press.plate,
                                  {press.rig.rigid.pose(press.plate).position + Vec3(0, 0.003F, 0)}));
    press.rig.run(0.2, [&] { REQUIRE(press.overlap() < 1e-3F); });
}

TEST_CASE("a strap lies on the crate that it is pinned to") {
    const physics::Motion motion = GENERATE(physics::Motion::fixed, physics::Motion::dynamic);
    SoftRig rig;
    const BodyId crate = must(rig.rigid.add(
        {.shape = physics::Box{Vec3(0.4F)}, .motion = motion, .pose = {{0, 0.2F, 0}}, .mass = 20}));
    const soft::SoftId strap =
        rig.add(soft_shape(box_surface({0.2, 0.02, 0.05}), {.mass = 0.2F, .young = 1e6F, .cells = 30}),
                {0, 0.411F, 0});
    rig.pin_where(
        strap, [](Vec3 p) { return p.x < -0.099F && p.y < 0.402F; }, crate);
    rig.run(2);
    CHECK(rig.position(strap).y == Approx(0.41).margin(0.002));
    CHECK(rig.world.measures(strap).asleep);
}

TEST_CASE("a handle that a head is pinned around does not push its way out") {
    const float width = GENERATE(0.004F, 0.03F);
    SoftRig rig({.gravity = Vec3(0)}, false);
    const BodyId handle = must(rig.rigid.add(
        {.shape = physics::Box{{0.3F, width, width}}, .pose = {{0.13F, 0.003F, 0.002F}}, .mass = 0.1F}));
    const soft::SoftId head =
        rig.add(soft_shape(box_surface(DVec3(0.08)), {.mass = 0.5F, .young = 1e6F}), Vec3(0));
    rig.pin_where(
        head, [](Vec3 p) { return length(p) < 0.02F; }, handle);
    rig.run(0.5, [&] { REQUIRE(rig.world.energy(head) < 1e-6); });
    CHECK(distance(rig.rigid.pose(handle).position, Vec3(0.13F, 0.003F, 0.002F)) < 1e-4F);
}

}  // namespace
}  // namespace tetrachord::test
