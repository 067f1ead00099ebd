// Water from a script to its sound.
#include <numeric>
#include <sstream>

#include "runtime/scene/components/water_system.hpp"
#include "tests/script/rehearsal.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/signal.hpp"

namespace tetrachord::test {
namespace {

/// Lua for a silent tank 0.12 m square, on silent ground.
const std::string with_tank = R"(
    ground { sound = 'none' }
    listener { position = { 0, 0.3, 0.4 }, look_at = { 0, 0, 0 } }
    for _, at in ipairs { { 0.065, 0 }, { -0.065, 0 }, { 0, 0.065 }, { 0, -0.065 } } do
        body { shape = 'box', size = { at[1] == 0 and 0.14 or 0.01, 0.6, at[2] == 0 and 0.14 or 0.01 },
               position = { at[1], 0.3, at[2] }, fixed = true, sound = 'none' }
    end
    pool = water { name = 'pool', min = { -0.06, 0, -0.06 }, max = { 0.06, 0.05, 0.06 }, threads = 1 }
)";

struct Take : Rehearsal {
    explicit Take(const std::string& script) {
        must(open(script, {.cache = {.tools = build_folder() / "bin"}}));
    }

    /// The left channel.
    std::vector<float> record(double seconds) {
        constexpr std::size_t tick_samples = 2 * default_sample_rate / ticks_per_second;
        std::vector<float> stereo(tick_samples * std::lround(seconds * ticks_per_second));
        for (std::size_t at = 0; at < stereo.size(); at += tick_samples) {
            must(session->tick());
            session->engine().render(std::span(stereo).subspan(at, tick_samples));
        }
        return channel(stereo);
    }
};

TEST_CASE("pouring sounds between 300 Hz and 6 kHz, and the water falls silent once it has settled") {
    Take take(with_tank + "tap { name = 'tap', position = { 0, 0.2, 0 }, flow = 1e-4, duration = 2 }");
    const std::vector<float> pouring = take.record(2);
    const std::vector<double> powers = third_octave_powers(pouring);
    CHECK(to_db(rms(pouring)) > -50);
    CHECK(std::accumulate(&powers[13], &powers[25], 0.0) >
          0.8 * std::accumulate(powers.begin(), powers.end(), 0.0));
    CHECK(take.session->scene().tally.bubbles > 200);

    take.record(1.5);
    CHECK(to_db(peak(take.record(0.5))) < -90);
    const Entity& tap = take.entity("tap");
    CHECK(take.session->scene().part(tap).volume(tap) == Approx(2e-4).epsilon(0.02));
    CHECK(tap.figure.liquid);
}

/// An OBJ file of a straight glass on a thick base, whose floor is at y = 0.
std::string tumbler(double radius, double wall, double height) {
    constexpr int around = 32;
    constexpr int rows = 8;
    constexpr double base = 0.012;
    std::vector<Vec2> outline{{radius + wall / 2, -base}};
    for (int row = 0; row <= rows; ++row) outline.emplace_back(radius + wall / 2, height * row / rows);
    for (int row = rows; row >= 0; --row) outline.emplace_back(radius - wall / 2, height * row / rows);
    std::ostringstream text;
    for (const Vec2 point : outline) {
        for (int i = 0; i < around; ++i) {
            const double angle = 2 * pi * i / around;
            text << "v " << point.x * std::cos(angle) << ' ' << point.y << ' ' << point.x * std::sin(angle)
                 << '\n';
        }
    }
    text << "v 0 " << -base << " 0\nv 0 0 0\n";
    const int rings = static_cast<int>(outline.size());
    const auto at = [](int ring, int i) { return ' ' + std::to_string(ring * around + i % around + 1); };
    for (int i = 0; i < around; ++i) {
        for (int ring = 0; ring + 1 < rings; ++ring)
            text << 'f' << at(ring, i) << at(ring + 1, i) << at(ring + 1, i + 1) << at(ring, i + 1) << '\n';
        text << 'f' << at(rings, 0) << at(0, i) << at(0, i + 1) << '\n';
        text << 'f' << at(rings, 1) << at(rings - 1, i + 1) << at(rings - 1, i) << '\n';
    }
    return text.str();
}

TEST_CASE("a struck glass rings lower as it is filled, by French's formula, and for less long") {
    constexpr double radius = 0.036;
    constexpr double wall = 0.002;
    constexpr double height = 0.08;
    const Workspace work;
    work.write("tumbler.obj", tumbler(radius, wall, height));
    work.write("tumbler.toml", "mute = [2]");  // the twin's beat would be taken for decay
    Take take("local mesh = [[" + (work / "tumbler.obj").string() + R"(]]
        listener { position = { 0.3, 0.15, 0.05 }, look_at = { 0, 0.05, 0 } }
        local glass = body { name = 'glass', mesh = mesh, material = { base = 'glass', density = 2500 }, origin = { 0, 0, 0 },
                             fixed = true, modes = 2, tail = false, tolerance = 0.1, tets = 100, pitch = 1.5, imperfection = 0 }
        local bead = { shape = 'sphere', size = 0.01, material = 'abs', sound = 'none', lifetime = 0.1,
                       position = { 0.055, 0.07, 0 }, velocity = { -1, 0, 0 } }
        local held
        for round, level in ipairs { 0, 0.048, 0.064, 0.08, 0 } do
            at(round - 1, function()
                glass.decay = 0.001
                if held then held:remove() end
                held = level > 0 and water { inside = glass, min = { -0.04, 0, -0.04 }, max = { 0.04, level, 0.04 },
                                             spacing = 0.008, threads = 1 }
            end)
            at(round - 0.3, function() glass.decay = 1 body(bead) end)
        end)");
    const auto ring = [&] {
        take.record(0.8);
        return take.record(0.2);
    };
    const auto pitch = [](Signal sound) { return pitch_near(sound, centroid_hz(sound), 0.05); };
    const auto fall_db = [](Signal sound) {
        return to_db(rms(between(sound, 0, 0.1)) / rms(between(sound, 0.1, 0.2)));
    };
    const std::vector<float> empty = ring();
    std::vector<float> wet;
    for (const double level : {0.048, 0.064, 0.08}) {
        wet = ring();
        const double added = 1.25 / 5 * (1000 * radius) / (2500 * wall) * std::pow(level / height, 4);
        CHECK(pitch(wet) / pitch(empty) == Approx(1 / std::sqrt(1 + added)).epsilon(0.06));
    }
    CHECK(fall_db(empty) ==
          Approx(0.1 * 60 / t60_times_decay * take.entity("glass").asset->acoustics.decay_rates[0])
              .epsilon(0.05));
    CHECK(fall_db(wet) > 2 * fall_db(empty));
    CHECK(pitch(ring()) == Approx(pitch(empty)).epsilon(1e-3));
    CHECK(take.entity("glass").controls.pitch == 1.5F);
}

/// The mean power within 3% of a frequency.
double band_power(Signal sound, double hz) {
    double sum = 0;
    for (int step = -6; step <= 6; ++step) sum += square(amplitude_at(sound, hz * (1 + 0.005 * step)));
    return sum / 13;
}

double median_of(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

TEST_CASE("a glass under a tap is loud from the start, and has a ridge that rises as a quarter wave's") {
    constexpr double radius = 0.02;
    constexpr double height = 0.16;
    constexpr double flow = 3e-5;
    const Workspace work;
    work.write("tall.obj", tumbler(radius + 0.001, 0.002, height));
    Take take("local mesh = [[" + (work / "tall.obj").string() + R"(]]
        listener { position = { 0.1, 0.3, 0.35 }, look_at = { 0, 0.1, 0 } }
        body { mesh = mesh, material = 'glass', origin = { 0, 0, 0 }, fixed = true, modes = 2, tolerance = 0.1, tets = 100 }
        tap { position = { 0, 0.2, 0 }, spacing = 0.006, flow = 3e-5, duration = 4, threads = 1 })");
    const std::vector<float> sound = take.record(4);
    constexpr double landing = 0.16;  // s
    CHECK(to_db(rms(between(sound, landing + 0.1, landing + 0.3)) / rms(between(sound, 1.5, 4))) > -10);
    for (const double time : {0.6, 2.0, 3.5}) {
        // A ridge is what lasts. One large bubble can outweigh it in a mean, but fills only a frame or two.
        constexpr double frame = 0.05;  // s
        std::vector<double> tunings;
        std::vector<double> prominences;
        for (int i = -5; i <= 5; ++i) {
            const double middle = time + i * frame;
            const double depth = height - flow * (middle - landing) / (pi * square(radius));
            const double hz = sound_speed / (4 * (depth + 0.62 * radius));
            const Signal part = between(sound, middle - frame / 2, middle + frame / 2);
            tunings.push_back(pitch_near(part, hz, 0.3) / hz);
            prominences.push_back(band_power(part, hz) /
                                  std::max(band_power(part, 0.7 * hz), band_power(part, 1.4 * hz)));
        }
        INFO(time << " s");
        CHECK(median_of(tunings) == Approx(1).epsilon(0.05));
        CHECK(median_of(prominences) > 10);
    }
    take.record(2);
    CHECK(peak(take.record(0.2)) == 0);
}

TEST_CASE("a soft body splashes, and floats or sinks by its density") {
    const int density = GENERATE(500, 2500);
    Take take(with_tank + "local density = " + std::to_string(density) + R"(
        body { name = 'ball', shape = 'sphere', size = 0.04, kind = 'soft', tets = 100, modes = 12, position = { 0, 0.075, 0 },
               velocity = { 0, -2, 0 }, material = { base = 'rubber', young = 2e5, density = density } })");
    take.record(1.5);
    double height = 0;
    for (int i = 0; i < 20; ++i) {  // about one bob
        take.record(1.0 / ticks_per_second);
        height += take.entity("ball").pose.position.y / 20;
    }
    CHECK(height == Approx(density == 500 ? 0.051 : 0.02).margin(0.002));
    CHECK(take.entity("ball").loading.pitch < 0.99F);
    CHECK(take.session->scene().tally.bubbles > 5);
}

TEST_CASE("drops ring what they fall on") {
    Take take(R"(
        listener { position = { 0, 0.1, 0.1 }, look_at = { 0, 0, 0 } }
        body { shape = 'box', size = { 0.2, 0.002, 0.15 }, material = 'steel', fixed = true, modes = 8, tolerance = 0.1, tets = 100 }
        water { min = { 0.03, 0.1, 0.02 }, max = { 0.04, 0.11, 0.03 }, threads = 1 })");
    const std::vector<float> sound = take.record(0.4);
    CHECK(take.session->scene().tally.bubbles == 0);
    CHECK(peak(between(sound, 0, 0.13)) == 0);
    CHECK(to_db(peak(sound)) > -85);
}

TEST_CASE("a script sounds single bubbles at their own times") {
    Take take("at(0.1037, function() bubble { radius = 0.002, position = { 0, 0, 0 } } end)");
    const std::vector<float> sound = take.record(0.2);
    const auto first = std::ranges::find_if(sound, [](float sample) { return sample != 0; }) - sound.begin();
    CHECK(first - sound::latency_frames == Approx(0.1037 * default_sample_rate).margin(2));
    CHECK(take.session->scene().tally.bubbles == 1);
}

TEST_CASE("a script reads its water, opens and shuts a tap, and removes water") {
    CHECK(output_of(with_tank + R"(
        local stream = tap { position = { 0, 0.1, 0 }, flow = 0 }
        at(0.1, function()
            print(string.format('%.3f %.2f %.0f', pool.mass, pool.position.y + 0.002, stream.volume))
            stream.flow = 2e-4
        end)
        at(0.2, function() stream.flow = 0 pool:remove() end)
        at(0.3, function() print(string.format('%.0e', stream.volume), pool.exists) end))",
                    20) == "0.720 0.03 0\n2e-05\tfalse\n");
}

TEST_CASE("water that is placed absurdly stays finite and near, or goes") {
    const std::string script = GENERATE(
        "water { min = { -0.03, 0, -0.03 }, max = { 0.03, 0.05, 0.03 }, velocity = { 0, -50, 0 } }",
        "ball { size = 1, fixed = true } water { min = { 0, 0.1, 0 }, max = { 0.05, 0.15, 0.05 } }",
        "water { min = { 0, -0.05, 0 }, max = { 0.05, 0.05, 0.05 } }",
        "for i = 1, 20 do water { min = { 0.0013 * i, 0, 0 }, max = { 0.05 + 0.0013 * i, 0.05, 0.05 } } end",
        "for i = 1, 20 do tap { position = { 0, 0.005, 0 }, flow = 1e-4 } end",
        "water { min = { 0, 0, 0 }, max = { 0.004, 0.004, 0.004 }, spacing = 0.001, surface_tension = 1, "
        "density = 10 }",
        "water { min = { 0, 0, 0 }, max = { 2, 2, 2 }, spacing = 1, viscosity = 100 }",
        "water { min = { 0, 0, 0 }, max = { 0.05, 0.05, 0.05 } } ball { size = 0.04, position = { -5, 0.025, "
        "0.025 }, velocity = { 400, 0, 0 } }");
    INFO(script);
    Take take(with_balls + "ground { sound = 'none' } " + script);
    const std::vector<float> sound = take.record(0.2);
    CHECK(std::ranges::all_of(sound, [](float sample) { return std::abs(sample) < 1; }));
    const physics::water::Water& water = take.session->scene().system<WaterSystem>().water();
    for (std::size_t i = 0; i < water.count(); ++i) {
        const physics::water::Drop drop = water.drop(i);
        REQUIRE(length(drop.position) < 12);
        REQUIRE(drop.position.y > 0);
    }
}

TEST_CASE("faults in water are placed and explained") {
    const auto [script, complaint] = GENERATE(table<std::string, std::string>({
        {"water { min = { 0, 0, 0 } }", "max"},
        {"water { min = { 0, 0, 0 }, max = { 1, 0, 1 } }", "no volume"},
        {"water { min = { 0, 0, 0 }, max = { 1, 1, 1 } }",
         "needs 1000000 particles, and there is room for 100000"},
        {"tap {} tap { spacing = 0.02 }", "one liquid"},
        {"tap { velocity = { 0, 0, 0 } }", "higher speed"},
        {"ball { name = 'ball' } water { inside = 'ball' }", "no room for water inside 'ball'"},
        {"ground { sound = 'none' } water { inside = 'ground' }", "not a rigid body"},
        {"water { min = { 0, 0, 0 }, max = { 0.1, 0.1, 0.1 }, spacing = 1 }", "thinner than half a spacing"},
        {"tap { spacing = 1e-9 }", "spacing"},
        {"tap { spacing = 1e9 }", "spacing"},
        {"tap { velocity = { 1000, 0, 0 } }", "velocity"},
        {"tap { velocity = { 40, 40, 0 } }", "within 50 m/s"},
        {"tap { flow = 0 / 0 }", "flow"},
        {"water { min = { 0, 0, 0 }, max = { 0.1, 0 / 0, 0.1 } }", "max"},
        {"tap {} tap { position = { 1000, 0, 0 } }", "from the rest"},
        {"bubble { radius = 1 }", "radius"},
    }));
    Rehearsal rehearsal;
    const Status opened = rehearsal.open(with_balls + script);
    REQUIRE(!opened);
    CHECK_THAT(opened.error().message(), Catch::Contains("scene.lua:1") && Catch::Contains(complaint));
}

}  // namespace
}  // namespace tetrachord::test
