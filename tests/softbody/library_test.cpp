// What the second library shares with the first: handles, errors, memory and the mix.
#include <regex>
#include <set>

#include "tests/softbody/host.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/ringing_asset.hpp"

namespace tetrachord::test {
namespace {

using Catch::Contains;

TEST_CASE("the soft library's .def file lists its header's calls") {
    const auto names_in = [](const char* file, const char* pattern) {
        const std::string text = must(read_file(source_folder() / "runtime/softbody" / file, 1 << 20));
        const std::regex call(pattern);
        return std::set<std::string>(std::sregex_token_iterator(text.begin(), text.end(), call, 1), {});
    };
    CHECK(names_in("tetrachord_softbody.def", R"( (tc_\w+))") ==
          names_in("tetrachord_softbody.h", R"( (tc_\w+)\()"));
}

TEST_CASE("a bad call is refused, and tc_last_error names the argument") {
    const SoftHost host({.max_bodies = 2, .max_colliders = 1}, {.max_bodies = 3});
    const SoftHost other;
    const TcCollider floor = host.add({});
    const TcSoftBody cube = host.add_cube({});
    const auto refused = [](TcResult result, TcResult expected, const char* words) {
        CHECK(result == expected);
        CHECK_THAT(tc_last_error(), Contains(words));
    };
    for (const std::uint64_t stranger : {floor, host.state(cube).sound, other.add_cube({}), std::uint64_t{0}})
        refused(tc_soft_destroy_body(host.world, stranger), TC_BAD_HANDLE, "tc_soft_create_body");
    refused(tc_soft_destroy_collider(host.world, cube), TC_BAD_HANDLE, "tc_soft_create_collider");
    refused(tc_destroy_body(host.engine, cube), TC_BAD_HANDLE, "tc_create_body");
    refused(tc_soft_step(host.world, 0), TC_BAD_ARGUMENT, "seconds");
    refused(tc_soft_read_vertices(host.world, cube, nullptr, nullptr, 7), TC_BAD_ARGUMENT, "8 vertices");
    refused(tc_soft_set_parameters(host.world, cube, 1, NAN, 0), TC_BAD_ARGUMENT, "damping");
    const TcMotion sliding{.velocity = {1, 0, 0}};
    refused(tc_soft_move_collider(host.world, floor, &sliding), TC_BAD_ARGUMENT, "TC_KINEMATIC");
    CHECK_THROWS_WITH(host.add({}), Contains("max_colliders"));
    CHECK_THROWS_WITH(other.add({.type = TC_DYNAMIC, .mass = 1}), Contains("a plane cannot be dynamic"));
    CHECK_THROWS_WITH(host.add_cube({.position = {0, INFINITY, 0}}), Contains("settings->motion.position.y"));

    // The engine is full, and the body that was refused has left its place in the world.
    CHECK_THROWS_WITH(host.add_cube({}), Contains("two of the engine's bodies"));
    host.add_cube({}, 1);
    CHECK_THROWS_WITH(host.add_cube({}, 1), Contains("the world's max_bodies"));
    must(tc_soft_destroy_body(host.world, cube));
    host.add_cube({}, 1);
    refused(tc_soft_destroy_body(host.world, cube), TC_BAD_HANDLE, "does not exist");

    const std::vector<std::byte> springless = must(encode_asset(ringing_asset({500})));
    TcSoftModel* model = nullptr;
    refused(tc_soft_load_model(springless.data(), springless.size(), &model), TC_BAD_MODEL, "--for soft");
}

TEST_CASE("a soft body's memory is the host's allocator's, and all goes back to it") {
    const SoftHost earlier;  // it makes the tables that stay
    earlier.add_cube({});
    static std::ptrdiff_t held = 0;
    const TcAllocator allocator{
        sizeof allocator, [](void*, std::size_t bytes) { return held += bytes, std::malloc(bytes); },
        [](void*, void* memory, std::size_t bytes) { held -= bytes, std::free(memory); }};
    must(tc_set_allocator(&allocator));
    {
        const SoftModelPointer model = soft_cube();
        CHECK(held > 10'000);
        SoftHost host;
        host.add({});
        host.add_cube({.position = {0, 0.11F, 0}});
        for (int tick = 0; tick < 10; ++tick) host.tick();
    }
    must(tc_set_allocator(nullptr));
    CHECK(held == 0);
}

TEST_CASE("a soft body's sound takes the engine's controls, and follows its stiffness") {
    const auto tap = [](float gain, float stiffness) {
        SoftHost host({.weightless = 1}, {.no_limiter = 1, .offline = 1});
        const TcSoftBody cube = host.add_cube({});
        must(tc_set_controls(host.engine, host.state(cube).sound, gain, 1, 1, 0));
        must(tc_soft_set_parameters(host.world, cube, stiffness, 1, 0));
        for (int tick = 0; tick < 6; ++tick) host.tick();
        must(tc_soft_apply_impulse(host.world, cube, {0, -0.2F, 0}, {0.1F, 0.1F, 0.1F}));
        for (int tick = 0; tick < 2; ++tick) host.tick();
        TcSoundingBody loudest{};
        std::size_t count = 0;
        must(tc_get_sounding_bodies(host.engine, &loudest, 1, &count));
        CHECK(loudest.body == host.state(cube).sound);
        CHECK(host.state(cube).motion.velocity.y == Approx(-0.2 / soft_cube_mass).epsilon(0.001));
        for (int tick = 0; tick < 10; ++tick) host.tick();
        return host.heard;
    };
    const std::vector<float> plain = tap(1, 1);
    CHECK(rms(tap(0.5F, 1)) == Approx(rms(plain) / 2).epsilon(0.01));
    CHECK(centroid_hz(tap(1, 4)) == Approx(2 * centroid_hz(plain)).epsilon(0.25));
}

}  // namespace
}  // namespace tetrachord::test
