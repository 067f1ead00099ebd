// Rebound from the bodies themselves, against Zener, Reissner and a mass on a spring.
#include <cmath>

#include "formats/materials/materials.hpp"
#include "formats/support/elastic_impact.hpp"
#include "tests/physics/rig.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/meshes.hpp"

namespace tetrachord::test {

using namespace physics;

namespace {

Material preset(const char* name) {
    static const MaterialLibrary presets;
    return *presets.find(name);
}

Resilience slab_of(const Material& material, double thickness) {
    const auto asset = std::make_shared<Asset>();
    asset->facts.upper.y = thickness;
    return {material, asset};
}

/// The first impact of a shape that lands on the ground at about 1 m/s. Its speed afterward is checked.
Impact land(const Shape& shape, const Material& material, const std::optional<Resilience>& ground,
            Quat rotation = no_rotation) {
    Rig rig({.gravity = Vec3(0)});
    rig.add({.shape = Plane{}, .motion = Motion::fixed, .resilience = ground});
    const BodyId body = rig.add({.shape = shape,
                                 .pose = {{0, 0.05F, 0}, rotation},
                                 .velocity = {{0, -1, 0}},
                                 .density = static_cast<float>(material.density),
                                 .resilience = Resilience{material}});
    rig.run(0.06);
    REQUIRE(rig.impacts.size() == 1);
    CHECK(rig.world.velocity(body).linear.y == Approx(rig.impacts[0].restitution).margin(0.005));
    return rig.impacts[0];
}

}  // namespace

TEST_CASE("a steel ball on wide plates rebounds as Zener says") {
    const auto [thickness, restitution] =
        GENERATE(table<double, double>({{0.003, 0.49}, {0.005, 0.77}, {0.01, 0.94}, {0.02, 0.98}}));
    CAPTURE(thickness);
    Material steel = preset("steel");
    CHECK(land(Sphere{0.005F}, steel, slab_of(steel, thickness)).restitution ==
          Approx(restitution).margin(0.08));
    steel.contact_loss = 0;
    CHECK(land(Sphere{0.005F}, steel, slab_of(steel, thickness)).restitution ==
          Approx(restitution).margin(0.025));
}

TEST_CASE("a marble bounces long on stone, less on wood and hardly on a tray, and a die less than a marble") {
    const auto marble_on = [](const char* material, double thickness) {
        return land(Sphere{0.008F}, preset("glass"), slab_of(preset(material), thickness)).restitution;
    };
    CHECK(marble_on("stone", 0.04) == Approx(0.92).margin(0.03));
    CHECK(marble_on("wood", 0.025) == Approx(0.65).margin(0.1));
    CHECK(marble_on("steel", 0.0008) < 0.1);
    const Quat on_corner(normalize(Vec3(1)), Vec3(0, 1, 0));
    CHECK(land(Box{Vec3(0.016F)}, preset("glass"), slab_of(preset("stone"), 0.04), on_corner).restitution <
          0.8);
}

TEST_CASE("a side that states its restitution keeps the geometric mean") {
    const Impact impact = land(Sphere{0.008F}, preset("glass"), std::nullopt);
    CHECK(impact.restitution == 0.5F);
    CHECK(!impact.modelled);

    Material stated = preset("glass");
    REQUIRE(set_property(stated, "restitution", 0.3));
    CHECK(!stated.contact_loss);
    CHECK(!Rig().world.add({.shape = Sphere{}, .resilience = Resilience{stated}}));
}

TEST_CASE("a thin sphere gives way as Reissner's spring, and its contact lasts as long") {
    constexpr double radius = 0.02;
    constexpr double wall = 0.00039;
    Asset ball{.material = {.density = 1400, .young = 2.2e9, .poisson = 0.35}};
    ball.facts.area = 8 * pi * square(radius);
    ball.facts.volume = ball.facts.area / 2 * wall;
    ball.modes.solved.complete_to_hz = std::sqrt(2.2e9 / 1400) / (2 * pi * radius);  // the ring frequency
    const double stiffness = 4 * 2.2e9 * square(wall) / (radius * std::sqrt(3 * (1 - square(0.35))));
    const double speed = GENERATE(0.05, 0.3, 2.0);
    const ElasticImpact impact = follow_impact({ball.material.contact_compliance(), 1 / radius},
                                               Mobility(ball).at(0, {0, 1, 0}), {}, ball.mass(), speed);
    CHECK((impact.sharp_share < 0.1 || impact.sharp_seconds > 0.8 * impact.seconds));
    CHECK(impact.seconds == Approx(pi * std::sqrt(ball.mass() / stiffness)).epsilon(0.1));
    CHECK(impact.restitution > 0.99);
}

TEST_CASE("an elastic impact leaves ringing all the energy that the rebound lacks") {
    Random random(4);
    const auto spread = [&](float least, float most) {
        return least * std::pow(most / least, random.uniform(0, 1));
    };
    for (int trial = 0; trial < 3000; ++trial) {
        CAPTURE(trial);
        const double mass = spread(1e-4F, 100);
        std::array<PointMobility, 2> sides;
        for (int mode = 0; mode < trial % 40; ++mode) {
            const float pitch = spread(100, 1e6F);
            sides[mode % 2].add(pitch, spread(1e-3F, 3) / mass);
        }
        const HertzPair hertz{spread(1e-11F, 1e-7F), spread(5, 1000)};
        const ElasticImpact impact = follow_impact(hertz, sides[0], sides[1], mass, spread(0.02F, 50));
        CHECK(square(impact.restitution) + impact.ringing[0] + impact.ringing[1] == Approx(1).margin(0.002));
        CHECK(impact.sharp_seconds > 0);
        CHECK(impact.sharp_seconds <= impact.seconds);
        CHECK(impact.sharp_share > 0);
    }
}

TEST_CASE("a contact loss survives the file, and so does its absence") {
    Asset asset = mesh_only_asset(box_tets(DVec3(0.1)));
    asset.material = preset("wood");
    CHECK(decode_asset(*encode_asset(asset))->material == preset("wood"));
    asset.material.contact_loss.reset();
    CHECK(!decode_asset(*encode_asset(asset))->material.contact_loss);
    asset.material.contact_loss = 1.5;
    CHECK(!encode_asset(asset));
}

}  // namespace tetrachord::test
