#include <numeric>

#include "formats/asset.hpp"
#include "runtime/base/random.hpp"
#include "runtime/sound/dsp/hermite.hpp"
#include "runtime/sound/engine.hpp"
#include "runtime/sound/model.hpp"
#include "runtime/sound/soft_model.hpp"
#include "tests/sound/soft/hearing.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/signal.hpp"

namespace tetrachord::test {
namespace {

using sound::SoftPath;
using sound::SoftSound;

// Lamb's spheroidal modes at a Poisson's ratio of 0.3, as omega radius / shear speed: orders 2, 1 and 3.
constexpr std::array lamb_roots{2.646, 3.530, 3.937};
constexpr double breathing_root = 4.996;  // of order 0

double lamb_hz(double root) {
    return root * std::sqrt(1e6 / 2.6 / 1000) / (2 * pi * 0.1);
}

/// The share of the power, in dB, that lies from a third-octave band upwards.
double share_above_db(Signal signal, std::size_t band) {
    const std::vector<double> powers = third_octave_powers(signal);
    double above = 0;
    double total = 0;
    for (std::size_t i = 0; i < powers.size(); ++i) {
        total += powers[i];
        above += i >= band ? powers[i] : 0;
    }
    return 10 * std::log10(above / total);
}

/// Two kilograms on a spring from a held point, ringing at `hz`.
std::shared_ptr<const sound::SoftModel> hanging_mass(double hz) {
    const soft::HandDef def{
        {Vec3(0), Vec3(0, 0.1F, 0)}, {2, 2}, {{{0, 1}, -1, static_cast<float>(2 * square(2 * pi * hz))}}};
    const std::array<Index, 1> held{0};
    return must(sound::SoftModel::create(must(soft::make_model(def))->network, held));
}

TEST_CASE("the vector kernels of sound give what the plain loops do") {
    const sound::SoftModel& model = *sounding_ball().model;
    const auto run = [&](const sound::SoftKernels& kernels) {
        Random random(1);
        std::vector<float> position(model.field_size());
        std::vector<float> velocity(model.field_size());
        for (float& value : velocity) value = random.uniform(-1, 1);
        std::vector<Vec4> nodes(model.field_size() / 3, Vec4(0));
        std::vector<float> steps;
        for (int step = 0; step < 5; ++step) {
            kernels.advance(position, velocity.data(), 0.99F, 1 / model.step_rate(), 1e-5F, nodes.data());
            kernels.accelerate(model.resting.matrix, nodes.data(), 1 / model.step_rate(), step % 2 == 1,
                               velocity.data());
            steps.insert(steps.end(), velocity.begin(), velocity.end());
        }
        constexpr std::size_t rows = 11;  // neither these nor the steps fill their tiles
        std::vector<float> out(sound::soft_mode_count + 5 * rows);
        kernels.project(model.modes.data(), velocity, std::span(out).first(sound::soft_mode_count));
        kernels.project_each(model.modes.data(), rows, steps, velocity.size(), &out[sound::soft_mode_count]);
        return out;
    };
    const std::vector<float> plain = run(sound::reference_soft_kernels());
    CHECK_THAT(run(sound::vector_soft_kernels()), Catch::Approx(plain).margin(1e-4));
}

TEST_CASE("the network's modes are those that the cook found") {
    const std::vector<double>& cooked = sounding_ball().asset->springs.frequencies_hz;
    for (std::size_t i = 0; i < cooked.size(); ++i)
        CHECK(sounding_ball().model->resting.omegas[i] / (2 * pi) == Approx(cooked[i]).epsilon(1e-3));
}

TEST_CASE("symplectic Euler is sharp by its closed form, and loses nothing") {
    const double hz = 1500.0 / 40;  // forty steps a cycle at the slowest rate
    const std::vector<float> heard = Hearing({.model = hanging_mass(hz)})
                                         .strike({.duration = 0.002F,
                                                  .energy = 1e6F,
                                                  .impulse_local = {0, 100, 0},
                                                  .nodes = {1},
                                                  .shares = {1}})
                                         .listen(4.5);
    const Signal steady = between(heard, 0.5, 4.5);
    CHECK(1200 * std::log2(pitch_near(steady, hz) / hz) == Approx(1.8).margin(0.2));
    CHECK(std::abs(decay_rate_at(steady, hz)) < 0.002);
}

TEST_CASE("each multipole's filter has a sphere's radiation efficiency") {
    CHECK(sound::multipole_efficiency(2, 0.7) ==
          Approx(std::pow(0.7, 6) / (81 + 9 * 0.49 - 2 * std::pow(0.7, 4) + std::pow(0.7, 6))));
    const double ka = GENERATE(0.1, 1.0, 8.0);
    for (int order = 0; order < sound::multipole_orders; ++order) {
        sound::MultipoleFilter filter;
        sound::Multipoles only{};
        only[square(order)] = 1;
        double power = 0;
        constexpr int cycle = 2000;
        for (int i = 0; i < 21 * cycle; ++i) {
            sound::Multipoles velocities{};
            velocities[square(order)] = static_cast<float>(std::sin(2 * pi * i / 20));
            const double out = filter.process(velocities, only, 2 * pi / 20 / ka);
            if (i >= 20 * cycle) power += 2 * out * out / cycle;
        }
        CAPTURE(ka, order);
        CHECK(10 * std::log10(power / sound::multipole_efficiency(order, ka)) == Approx(0).margin(1.5));
    }
}

TEST_CASE("the harmonics sum to Legendre's polynomials") {
    const Vec3 a = normalize(Vec3(1, 2, -0.5F));
    const Vec3 b = normalize(Vec3(-0.3F, 1, 2));
    for (int order = 0; order < sound::multipole_orders; ++order) {
        double sum = 0;
        for (int i = square(order); i < square(order + 1); ++i)
            sum += sound::solid_harmonics(a)[i] * sound::solid_harmonics(b)[i];
        CHECK(sum == Approx((2 * order + 1) / (4 * pi) * std::legendre(order, dot(a, b))).margin(1e-5));
    }
}

TEST_CASE(
    "a struck ball rings at Lamb's frequencies and the material's loss, alike through springs and modes") {
    const std::vector<float> springs = Hearing({.sound = SoftSound::springs}).strike().listen(0.65);
    const std::vector<float> modes = Hearing({.sound = SoftSound::modes}).strike().listen(0.65);
    for (const double root : lamb_roots) {
        CAPTURE(root);
        const double hz = pitch_near(between(springs, 0.05, 0.65), lamb_hz(root), 0.05);
        CHECK(hz == Approx(lamb_hz(root)).epsilon(0.03));
        const double other_hz = pitch_near(between(modes, 0.05, 0.65), hz, 0.01);
        CHECK(to_db(amplitude_at(between(springs, 0.05, 0.65), hz) /
                    amplitude_at(between(modes, 0.05, 0.65), other_hz)) == Approx(0).margin(1));
    }
    const double first = pitch_near(between(springs, 0.05, 0.65), lamb_hz(lamb_roots[0]), 0.05);
    CHECK(decay_rate_at(between(springs, 0.05, 0.65), first) == Approx(0.02 * pi * first).epsilon(0.15));
}

TEST_CASE("the springs are as loud as the solid's own cooked modes, wherever the ball is struck") {
    // A blow on a face is shared among its corners, which in the usual lattice lie far enough apart to cost 2
    // dB.
    const SoundingBall ball{std::make_shared<const Asset>(cook_soft(sphere_surface(0.1, 3), 1e6, 1000, 40))};
    // The cooked voice merges modes of one frequency by their energy, so the two agree over all directions.
    const std::shared_ptr<const sound::Model> solid = must(sound::Model::create(ball.asset));
    constexpr std::array roots{lamb_roots[0], lamb_roots[1], lamb_roots[2], breathing_root};
    using Powers = std::array<double, roots.size()>;
    const auto add_partials = [&](Powers& powers, const std::vector<float>& heard) {
        for (std::size_t i = 0; i < roots.size(); ++i) {
            for (int step = -2; step <= 2; ++step)
                powers[i] +=
                    square(amplitude_at(between(heard, 0.03, 0.43), lamb_hz(roots[i]) * (1 + 0.02 * step)));
        }
    };
    // The cook's own errors spread the seven faint modes of order 3 over 8 dB, so they count over all the
    // impacts.
    constexpr std::size_t faint = 2;
    std::array<double, 2> faint_powers{};
    for (const Vec3 from : {Vec3(0, 1, 0), Vec3(-1, 0, 0), normalize(Vec3(1, -2, 3))}) {
        const NodeForce force = force_from(from, 0.002F, ball);
        Powers springs{};
        Powers cooked{};
        constexpr int directions = 12;
        for (int i = 0; i < directions; ++i) {
            const float height = 1 - (2.0F * static_cast<float>(i) + 1) / directions;
            const Vec3 listener(std::sqrt(1 - square(height)) * std::cos(2.4 * i), height,
                                std::sqrt(1 - square(height)) * std::sin(2.4 * i));
            add_partials(springs, Hearing({.model = ball.model}, listener).strike(force).listen(0.43));

            Hearing rigid({}, listener);
            const VoiceId body = must(rigid.engine.add(sound::BodyDef{.model = solid, .fixed = true}));
            rigid.engine.post(VoiceImpact{1000, {body, 0.1F * from, -from}, {}, 1, 100, 0});
            add_partials(cooked, rigid.listen(0.43));
        }
        for (std::size_t i = 0; i < roots.size(); ++i) {
            CAPTURE(from.x, roots[i]);
            if (i != faint) CHECK(10 * std::log10(springs[i] / cooked[i]) == Approx(0).margin(2));
        }
        faint_powers[0] += springs[faint];
        faint_powers[1] += cooked[faint];
    }
    CHECK(10 * std::log10(faint_powers[0] / faint_powers[1]) == Approx(0).margin(3));
}

TEST_CASE("interpolation leaves no images, and the output does not depend on the block size") {
    const std::vector<float> heard = Hearing().strike().listen(0.4);
    const auto images = static_cast<std::size_t>(
        17.5 + 3 * std::log2(0.7 * std::max(1500.0F, sounding_ball().model->step_rate()) / 1000));
    CHECK(share_above_db(heard, images + 1) < -70);
    CHECK(Hearing().strike().listen(0.4, 37) == heard);
}

TEST_CASE("pitch and stiffness each scale the frequencies") {
    const double first =
        pitch_near(between(Hearing().strike().listen(0.5), 0.05, 0.5), lamb_hz(lamb_roots[0]), 0.05);
    for (const sound::SoftDef& def :
         {sound::SoftDef{.voice = {.controls = {.pitch = 2}}}, sound::SoftDef{.stiffness = 4}}) {
        CHECK(pitch_near(between(Hearing(def).strike().listen(0.3), 0.025, 0.25), 2 * first, 0.05) ==
              Approx(2 * first).epsilon(0.01));
    }
}

TEST_CASE("a string's tension sets its pitch, and a retune moves it") {
    const double hz = std::sqrt(200 / 0.02) / 2;
    const SoftSound path = GENERATE(SoftSound::springs, SoftSound::modes);
    Hearing hearing({.model = taut_string(), .sound = path});
    hearing.strike(
        {.duration = 0.004F, .energy = 1, .impulse_local = {0, 0.01F, 0}, .nodes = {10}, .shares = {1}});
    CHECK(pitch_near(between(hearing.listen(1), 0.1, 1), hz, 0.1) == Approx(hz).epsilon(0.005));
    const std::vector<float> tensions(20, 2.25F * 200 / 0.05F);
    hearing.engine.post(hearing.voice, Retune{.tensions = tensions});
    CHECK(pitch_near(between(hearing.listen(1), 0.2, 1), 1.5 * hz, 0.1) == Approx(1.5 * hz).epsilon(0.005));
}

TEST_CASE("over the budget, a ringing body passes to its modes without a click") {
    const sound::SoftModel& model = *sounding_ball().model;
    const double work = std::max(1500.0F, model.step_rate()) * static_cast<double>(model.pair_count);
    Hearing older({.voice = {.controls = {.gain = 0}}}, {0.3F, 0.93F, 0.2F},
                  {.limiter = false, .spring_budget = 1.5 * work});
    const VoiceId mute =
        std::exchange(older.voice, must(older.engine.add(sound::SoftDef{.model = sounding_ball().model})));
    NodeForce late = force_from({0, 1, 0});
    late.start = 12000;
    older.strike().engine.post(mute, late);
    const std::vector<float> passed = older.listen(0.5);
    CHECK(older.engine.soft_path(older.voice) == SoftPath::over_budget);
    CHECK(older.engine.statistics().soft_handovers == 1);

    std::vector<float> change = Hearing().strike().listen(0.5);
    const double level = peak(between(change, 0.24, 0.35));
    for (std::size_t i = 0; i < change.size(); ++i) change[i] -= passed[i];
    CHECK(to_db(peak(between(change, 0.24, 0.35)) / level) < -3);  // the highest modes drift in phase
    CHECK(roughest_step(between(passed, 0.245, 0.35), 150) < roughest_step(between(passed, 0.2, 0.245), 150));
}

TEST_CASE("a body that is too stiff to step sounds through its modes, or is refused") {
    sound::Engine engine;
    CHECK(!engine.add(
        sound::SoftDef{.model = sounding_ball().model, .sound = SoftSound::springs, .stiffness = 1e4F}));
    Hearing stiff({.stiffness = 1e4F});
    const double hz = 100 * lamb_hz(lamb_roots[0]);
    stiff.engine.post(stiff.voice, Retune{.stiffness = 1e4F, .damping = 0.05F});
    CHECK(pitch_near(between(stiff.strike(force_from({0, 1, 0}, 5e-5F)).listen(0.1), 0.03, 0.08), hz, 0.1) ==
          Approx(hz).epsilon(0.03));
    CHECK(stiff.engine.soft_path(stiff.voice) == SoftPath::too_stiff);

    Hearing live;
    live.strike().listen(0.1);
    live.engine.post(live.voice, Retune{.stiffness = 1e4F});
    CHECK(peak(between(live.listen(1.5), 1.3, 1.5)) == 0);
    CHECK(live.engine.soft_path(live.voice) == SoftPath::too_stiff);
    CHECK(live.engine.statistics().voices_reset == 0);
}

TEST_CASE("sound falls as one over distance, and takes time to travel only when asked") {
    const auto loudest = [](const std::vector<float>& heard) {
        return std::ranges::max_element(heard) - heard.begin();
    };
    const std::vector<float> near = Hearing({}, {0, 2, 1}).strike().listen(0.3);
    const std::vector<float> far = Hearing({}, {0, 20, 10}).strike().listen(0.3);
    const std::vector<float> late = Hearing({.travel_delay = true}, {0, 20, 10}).strike().listen(0.3);
    CHECK(peak(near) / peak(far) == Approx(10).epsilon(0.001));
    CHECK(loudest(far) == loudest(near));
    CHECK(loudest(late) - loudest(far) ==
          Approx(std::sqrt(500) / sound_speed * default_sample_rate).margin(2));
}

}  // namespace
}  // namespace tetrachord::test
