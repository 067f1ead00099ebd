// The air and its walls, from the cook to the samples.
#include "tests/sound/studio.hpp"
#include "tests/springgen/acoustics/bodies.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/vessels.hpp"
#include "tools/springgen/air/air.hpp"
#include "tools/springgen/solver/algebra.hpp"

namespace tetrachord::test {
namespace {

constexpr double bulb = 0.05;  // m, radius
constexpr double bore = 0.01;  // likewise
constexpr double shell_mass = 0.2;

/// A hollow body with no modes of its own yet. Only its mass matters, so its solid is a stand-in.
Asset hollow_body(const TriangleMesh& mesh) {
    springgen::use_one_thread();
    Asset asset = mesh_only_asset(box_tets(DVec3(2 * bulb)));
    asset.material.density = shell_mass / asset.facts.volume;
    asset.surface = {.positions = {mesh.vertices.begin(), mesh.vertices.end()},
                     .normals = std::vector(mesh.vertices.size(), Vec3(0)),
                     .curvatures = std::vector(mesh.vertices.size(), 0.0F),
                     .triangles = mesh.triangles};
    for (const Triangle& t : mesh.triangles) {
        const Vec3 face =
            cross(mesh.vertices[t[1]] - mesh.vertices[t[0]], mesh.vertices[t[2]] - mesh.vertices[t[0]]);
        for (const Index vertex : t) asset.surface.normals[vertex] += face;
    }
    for (Vec3& normal : asset.surface.normals) normal = normalize(normal);
    asset.air = springgen::solve_air(mesh, asset.surface);
    return asset;
}

Asset flask() {
    static const Asset asset = hollow_body(lathe({flask_outline(bulb, bore, 0.04, 0.002, 10)}, 20));
    return asset;
}

VoiceImpact thump(VoiceId body, Vec3 point, Vec3 push) {
    VoiceImpact impact = impact_on(body, point);
    impact.a.push_local = push;
    impact.impulse = 0.1F;
    return impact;
}

TEST_CASE(
    "a thumped flask leaves the air in its neck behind, and so sounds its note, higher when it holds water") {
    Asset asset = flask();
    cook_with(asset, {});
    REQUIRE(must(decode_asset(must(encode_asset(asset)))).air.count() == asset.air.count());
    const AirMode mode = asset.air.modes[0];
    const auto note = [&](Vec3 push, float liquid = 0) {
        Studio studio;
        const VoiceId body = studio.add_body(asset);
        studio.post(body, VesselFill{.liquid = liquid});
        studio.post(thump(body, push * -static_cast<float>(bulb), push));
        return studio.record_left(0.3);
    };

    // A jolt dv puts a head across the neck: the mouth's height, and a sphere's flow there. So the mouth is a
    // monopole of strength dv k^2 V head, heard at 1 m.
    const std::vector<float> upward = note({0, 1, 0});
    const double height = 0.089;
    const double head = height + std::pow(bulb, 3) / (2 * square(height));
    const double strength = 0.1 / shell_mass * square(2 * pi * mode.frequency_hz / sound_speed) *
                            asset.air.hollows[0].volume * head;
    const double pascals = air_density * mode.frequency_hz / 2 * strength;
    const double heard = amplitude_at(between(upward, 0.02, 0.08), mode.frequency_hz) * sound::full_scale_pa;
    CHECK(to_db(heard / (pascals * std::exp(-0.043 * mode.decay_rate()))) == Approx(0).margin(1.5));
    CHECK(decay_rate_at(between(upward, 0.02, 0.3), mode.frequency_hz) ==
          Approx(mode.decay_rate()).epsilon(0.05));
    CHECK(amplitude_at(note({1, 0, 0}), mode.frequency_hz) < 0.1 * amplitude_at(upward, mode.frequency_hz));

    const std::vector<float> half_full = note({0, 1, 0}, asset.air.hollows[0].volume / 2);
    CHECK(pitch_near(between(half_full, 0.02, 0.3), 1.4 * mode.frequency_hz, 0.3) ==
          Approx(std::sqrt(2) * mode.frequency_hz).epsilon(0.03));
}

TEST_CASE(
    "a wall mode at a vessel's note shares its energy with the air, and the two radiate no more than it "
    "had") {
    const double note_hz = flask().air.modes[0].frequency_hz;
    for (const double ratio : {1.0, 1.05, 2.0}) {
        Asset asset = flask();
        // The bulb breathes, with unit modal mass.
        const GivenMode breathing{ratio * note_hz, [](const DVec3& p) {
                                      return length(p) < 1.1 * bulb ? normalize(p) / std::sqrt(shell_mass)
                                                                    : DVec3(0);
                                  }};
        cook_with(asset, {breathing});
        const double share = square(asset.air.wall_shares[0]);
        CHECK(asset.air.modes[0].frequency_hz == note_hz);
        CHECK(share <= 0.5);
        CHECK((share > 0.4) == (ratio < 1.5));

        // Near the note, the wall radiates no faster than the air and a pulsating sphere together.
        const double radiated = asset.acoustics.decay_rates[0] - asset.material.decay_rate(breathing.hz);
        const double ka = 2 * pi * breathing.hz / sound_speed * bulb;
        const double sphere = air_density * sound_speed * 4 * pi * square(bulb * ka) / (2 * shell_mass);
        if (ratio < 1.5) CHECK(radiated < asset.air.modes[0].mouth_rate + sphere);
        CHECK(radiated > 0);
    }
}

TEST_CASE("a sealed shell's air is heard through its recoil, as a dipole") {
    Asset asset =
        hollow_body(lathe({arc(bulb + 0.002, -pi / 2, pi / 2, 12), arc(bulb, pi / 2, -pi / 2, 12)}, 24));
    cook_with(asset, {});
    // The three lowest modes hold 2 / (z^2 - 2) of the air's mass in each direction.
    const double air_mass = air_density * asset.air.hollows[0].volume;
    double recoil = 0;
    for (std::size_t mode = 0; mode < 3; ++mode)
        recoil += square(asset.air.modes[mode].translation.x * shell_mass);
    CHECK(recoil == Approx(air_mass * 2 / 2.333).epsilon(0.05));

    Studio studio;
    studio.post(thump(studio.add_body(asset), {0, 0, -bulb}, {0, 0, 1}));
    const std::vector<float> sound = studio.record_left(0.3);
    const double hz = 2.0816 * sound_speed / (2 * pi * bulb);
    const double found = pitch_near(between(sound, 0.02, 0.3), hz, 0.2);
    CHECK(found == Approx(hz).epsilon(0.02));
    CHECK(amplitude_at(between(sound, 0.02, 0.1), found) > 1e-4);
}

TEST_CASE("an asset whose air does not match its walls is refused") {
    Asset whole = flask();
    cook_with(whole, {});
    const std::vector<std::function<void(Air&)>> faults{
        [](Air& air) { air.modes[0].hollow = 1; },          [](Air& air) { air.modes[0].boundary_rate = 0; },
        [](Air& air) { air.pressures.pop_back(); },         [](Air& air) { air.wall_shares.push_back(0); },
        [](Air& air) { air.patterns.pop_back(); },          [](Air& air) { air.hollows[0].size[1] *= 2; },
        [](Air& air) { air.hollows[0].columns.pop_back(); }};
    for (const auto& damage : faults) {
        Asset asset = whole;
        damage(asset.air);
        CHECK_FALSE(validate(asset));
    }
}

}  // namespace
}  // namespace tetrachord::test
