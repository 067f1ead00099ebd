#include "tests/small/likeness.hpp"

#include <cmath>
#include <optional>

#include "runtime/base/random.hpp"
#include "runtime/sound/engine.hpp"
#include "runtime/sound/modal/strike.hpp"
#include "tests/support/meshes.hpp"
#include "tests/support/signal.hpp"
#include "tests/support/workspace.hpp"

namespace tetrachord::test {
namespace {

using SharedModel = std::shared_ptr<const sound::Model>;
using Octaves = std::array<double, 9>;  // dB

Octaves struck_octaves(const SharedModel& model, Vec3 point, Vec3 listener, std::optional<Vec3> push = {}) {
    constexpr std::size_t frames = 16384;
    sound::Engine engine({.limiter = false, .max_voices = 2, .max_events = 16});
    const VoiceId body = must(engine.add(sound::BodyDef{.voice = {.tap = sound::Tap::mono}, .model = model}));
    const sound::Striker ball{must(engine.add(sound::BodyDef{.material = plain_steel()})), plain_steel()};
    engine.set_listener({listener});
    VoiceImpact impact = sound::strike(*model, body, point, ball);
    impact.a.push_local = push.value_or(impact.a.push_local);
    engine.post(impact);
    std::vector<float> stereo(2 * sound::max_tap_frames);
    std::vector<float> heard(frames);
    for (std::size_t at = 0; at < frames; at += sound::max_tap_frames) {
        engine.render(stereo);
        engine.read_tap(body, std::span(heard).subspan(at, sound::max_tap_frames));
    }
    const std::vector<double> thirds = third_octave_powers(heard);
    Octaves octaves{};
    for (std::size_t i = 0; i < octaves.size(); ++i)
        octaves[i] = to_db(std::sqrt(thirds[3 * i + 4] + thirds[3 * i + 5] + thirds[3 * i + 6]));
    return octaves;
}

double total_level(const Octaves& octaves) {
    double power = 0;
    for (const double level : octaves) power += std::pow(10, level / 10);
    return 10 * std::log10(power);
}

double mean_square_difference(const Octaves& a, const Octaves& b) {
    const double floor = std::ranges::max(a) - 50;
    double sum = 0;
    int count = 0;
    for (std::size_t i = 0; i < a.size(); ++i) {
        if (std::max(a[i], b[i]) < floor) continue;
        sum += square(a[i] - b[i]);
        ++count;
    }
    return sum / count;
}

}  // namespace

Difference strike_difference(const Asset& whole, const Asset& other, int strikes) {
    const SharedModel a = must(sound::Model::create(std::make_shared<const Asset>(whole)));
    const SharedModel b = must(sound::Model::create(std::make_shared<const Asset>(other)));
    const auto audition = [](const SharedModel& model) {
        return struck_octaves(model, sound::liveliest_point(*model), sound::listening_point(*model));
    };
    Difference difference{.audition = std::sqrt(mean_square_difference(audition(a), audition(b)))};
    Random random(1);
    const auto in_cube = [&] { return Vec3{random.uniform(), random.uniform(), random.uniform()}; };
    const Surface& surface = whole.surface;
    for (int i = 0; i < strikes; ++i) {
        const Vec3 weights = in_cube() + 1e-3F;
        const sound::SurfacePoint at{surface.triangles[random.next() % surface.triangles.size()],
                                     weights / (weights.x + weights.y + weights.z)};
        const Vec3 point = a->position(at);
        const Vec3 listener = normalize(in_cube() - 0.5F) * (1 + a->radius());
        const Octaves wanted = struck_octaves(a, point, listener);
        const Octaves heard = struck_octaves(b, point, listener);
        const double found = mean_square_difference(wanted, heard);
        difference.hosted +=
            mean_square_difference(wanted, struck_octaves(b, point, listener, -a->normal(at))) / strikes;
        difference.level += (total_level(heard) - total_level(wanted)) / strikes;
        difference.rms += found / strikes;
        difference.worst = std::max(difference.worst, std::sqrt(found));
    }
    difference.rms = std::sqrt(difference.rms);
    difference.hosted = std::sqrt(difference.hosted);
    return difference;
}

}  // namespace tetrachord::test
