#include "tests/script/rehearsal.hpp"
#include "tests/support/catch.hpp"

using namespace tetrachord;
using namespace tetrachord::test;

TEST_CASE("a body takes its place, size, material and controls") {
    Rehearsal rehearsal;
    rehearsal.work.write("mine.toml", "[oak]\nbase = \"wood\"\ndensity = 700\n");
    must(rehearsal.open(with_balls + R"(
        materials "mine.toml"
        ball { name = "plank", shape = "box", size = { 0.1, 0.02, 0.3 }, position = { x = 1, y = 2, z = 3 },
               rotation = { 90, 90, 0 }, material = { base = "oak", young = 4e6, loss = 0.02 },
               gain = -20, pitch = 2, decay = 0.5, brightness = 3, colour = "#ff0000" }
        ball { name = "rod", shape = "cylinder", size = { 0.4, 0.02, 0.02 } }
        ball { shape = "capsule", size = 0.2 })"));
    const Entity& plank = rehearsal.entity("plank");
    CHECK(plank.pose.position == Vec3(1, 2, 3));
    CHECK(distance(plank.pose.rotation * Vec3(0, 1, 0), Vec3(1, 0, 0)) < 1e-6F);  // about x first, then y
    CHECK(plank.asset->mass() == Approx(6e-4 * 700));
    CHECK((plank.material.young == 4e6 && plank.material.loss == 0.02 && plank.material.alpha == 0));
    CHECK(plank.controls == sound::Controls{0.1F, 2, 0.5F, 3});
    CHECK(plank.look.colour == Vec3(1, 0, 0));

    const Extent rod = rehearsal.entity("rod").bounds;
    CHECK((rod.upper.x > 0.199F && rod.upper.y < 0.05F));
    CHECK(rehearsal.entity("capsule").asset->facts.upper == DVec3(Vec3(0.05F, 0.1F, 0.05F)));
}

TEST_CASE("timers run in order at their own times, and stop when they return false") {
    CHECK(output_of(R"(
        local function say(what) print(("%s %.3f"):format(what, time())) end
        at(0.05, function() say "b" at(0, function() say "late" end) end)
        at(0.007, function() say "a" end)
        every(0.02, function(t) say "every" return t < 0.05 end)
        on_tick(function(t) say "tick" return t < 0.01 end)
        at(0.2, function() say "never" end))",
                    12) ==
          "a 0.007\ntick 0.000\nevery 0.020\ntick 0.017\nevery 0.040\nb 0.050\nlate 0.050\nevery 0.060\n");
}

TEST_CASE("a contact takes the geometric mean of restitution, and on_impact hears of it") {
    Rehearsal rehearsal;
    must(rehearsal.open(with_balls + R"(
        local floor = ground { sound = "none", restitution = 0.4 }
        local b = ball { size = 0.1, position = { 0, 0.55, 0 }, restitution = 0.9 }
        on_impact(floor, function(hit)
            assert(hit.a == floor and hit.b == b)
            print(("%.3f %.2f"):format(hit.time, hit.impulse / (b.mass * hit.speed) - 1))
            b:remove()
        end))"));
    must(rehearsal.run(60));
    CHECK(rehearsal.printed == "0.319 0.60\n");
}

TEST_CASE("a scripted mover pushes what it meets, and a force accelerates") {
    Rehearsal rehearsal;
    must(rehearsal.open(with_balls + R"(
        gravity { 0, 0, 0 }
        ball { name = "bat", shape = "box", restitution = 1, move = function(t) return { t - 0.2, 0, 0 } end }
        ball { name = "struck", restitution = 1 }
        ball { name = "turntable", shape = "box", fixed = true, position = { 0, 5, 0 }, spin = { 0, math.pi, 0 } }
        local rocket = ball { name = "rocket", position = { 0, 0, 5 } }
        at(0, function() rocket.force = { 0, 3 * rocket.mass, 0 } rocket:push { rocket.mass, 0, 0 } end))"));
    must(rehearsal.run(30));
    const physics::World& world = rehearsal.session->scene().world();
    CHECK(rehearsal.entity("bat").pose.position.x == Approx(0.3));
    CHECK(world.velocity(rehearsal.entity("struck").body).linear.x == Approx(2).epsilon(0.02));
    CHECK(distance(world.velocity(rehearsal.entity("rocket").body).linear, Vec3(1, 1.5, 0)) < 1e-3F);
    CHECK(distance(world.pose(rehearsal.entity("turntable").body).rotation * Vec3(0, 0, 1), Vec3(1, 0, 0)) <
          1e-3F);
}

TEST_CASE("entities can be found, changed and given a lifetime") {
    CHECK(output_of(R"(
        local cart = group { name = "cart", position = { 1, 0, 0 }, lifetime = 0.05 }
        local hum = oscillator { parent = "cart", position = { 0, 2, 0 } }
        find("cart"):set { position = cart.position + vec(1, 0, 0), rotation = { 0, 0, 180 } }
        hum.pitch = 2
        print(hum.parent, (hum.world_position - vec(2, -2, 0)):length() < 1e-6, hum.pitch, find("nothing"))
        at(0.1, function() print(cart.exists, hum.exists) end))",
                    10) == "cart\ttrue\t2.0\tnil\nfalse\tfalse\n");
}

TEST_CASE("keys reach the script, which sees where the user looks") {
    Rehearsal rehearsal;
    must(rehearsal.open(R"(
        listener { position = { 0, 0, 2 }, look_at = { 0, 0, 0 } }
        light { position = { 0, 2, 0 }, intensity = 3 }
        on_key("Space", "shoot", function() print((aim())) end, function() print "up" end))"));
    Session& session = *rehearsal.session;
    CHECK(session.scene().camera().focus == 2);
    CHECK(session.scene().lights.at(0).kind == Light::Kind::point);
    CHECK(session.keys().at(0).action == "shoot");
    session.scene().fly_to({{1, 2, 3}});
    CHECK_FALSE(session.key("x", true));
    CHECK(session.key("space", true));
    CHECK(session.key("space", false));
    CHECK(rehearsal.printed == "{ 1, 2, 3 }\nup\n");
}

TEST_CASE("a script runs the same way every time, and otherwise for another seed") {
    CHECK(output_of("for k in pairs { pear = 1, fig = 2, apple = 3, 'first' } do print(k) end") ==
          "1\napple\nfig\npear\n");
    const auto drawn = [](std::uint64_t seed) {
        Rehearsal rehearsal;
        must(rehearsal.open("math.randomseed() print(math.random())", {.sound = {.seed = seed}}));
        return rehearsal.printed;
    };
    CHECK(drawn(1) == drawn(1));
    CHECK(drawn(1) != drawn(2));
}

TEST_CASE("ordinary Lua is left as it is") {
    CHECK(output_of(R"(
        count = (count or 0) + 1
        local defaults = { __index = { name = "inherited" } }
        local made = group(setmetatable({ position = offset or { 0, 0, 0 } }, defaults))
        print(count, made.name, coroutine.wrap(function() coroutine.yield(2) end)(), (pcall(error))))") ==
          "1\tinherited\t2\tfalse\n");
}
