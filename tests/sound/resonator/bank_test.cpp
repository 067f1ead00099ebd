#include <hwy/targets.h>

#include "formats/math.hpp"
#include "formats/support/hertz.hpp"
#include "runtime/base/random.hpp"
#include "runtime/sound/dsp/sinc.hpp"
#include "runtime/sound/mix/kernels.hpp"
#include "runtime/sound/modal/contact_pulse.hpp"
#include "runtime/sound/resonator/bank.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/signal.hpp"

namespace tetrachord::test {
namespace {

using namespace sound;

/// Puts a bank through ringing, driving, impacts, fades and changes of gain.
std::vector<float> exercise(const Kernels& kernels, std::size_t size) {
    Random random(size);
    ResonatorBank bank(size, kernels);
    const ModeArrays& modes = bank.modes();
    std::vector<float> inputs(bank.padded_size());
    for (std::size_t i = 0; i < size; ++i) {
        bank.tune(i, 0.003 * std::pow(highest_omega / 0.003, random.uniform()));
        modes.decay[i] = max_decay * std::pow(1e-4F, random.uniform());
        modes.gain[i] = random.uniform(0.1F, 1);
        inputs[i] = random.uniform(-1, 1);
    }
    bank.wake();
    std::vector<float> heard;
    for (int step = 0; step < 24; ++step) {
        Block force{};
        Block out{};
        for (int frame = 100; frame < block_frames; ++frame) force[frame] = random.uniform(-0.1F, 0.1F);
        if (step % 4 == 3) {
            bank.drive({force, inputs}, out);
        } else {
            bank.ring(out);
        }
        if (step % 6 == 0) bank.add_drive({force, inputs}, 100, out);
        for (std::size_t i = 0; i < size; ++i) {
            if (step % 8 == 1) modes.wanted[i] = random.uniform() < 0.6F ? 1 : 0;
            modes.gain[i] *= random.uniform(0.9F, 1.1F);
        }
        heard.insert(heard.end(), out.begin(), out.end());
    }
    return heard;
}

TEST_CASE("every vector target agrees with the plain loops") {
    const std::size_t size = GENERATE(3, 64, 301);
    const std::vector<float> expected = exercise(reference_kernels(), size);
    for (const auto target : hwy::SupportedAndGeneratedTargets()) {
        hwy::SetSupportedTargetsForTest(target);
        std::vector<float> error = exercise(vector_kernels(), size);
        for (std::size_t i = 0; i < error.size(); ++i) error[i] -= expected[i];
        INFO(hwy::TargetName(target) << " with " << size << " modes");
        CHECK(to_db(peak(error) / peak(expected)) < -70);
    }
    hwy::SetSupportedTargetsForTest(0);
}

TEST_CASE("among many modes, each alone is exact to -85 dB, wherever it lies between two bins") {
    constexpr std::size_t size = 256;
    for (const auto target : hwy::SupportedAndGeneratedTargets()) {
        hwy::SetSupportedTargetsForTest(target);
        std::array<ResonatorBank, 2> banks{ResonatorBank(size), ResonatorBank(size, reference_kernels())};
        Random random(5);
        float worst = 0;
        for (int trial = 0; trial < 60; ++trial) {
            const double omega = trial == 0 ? 1e-3 : random.uniform(0.003F, highest_omega);
            const float decay = random.uniform(0, 0.0058F);
            std::array<Block, 2> outs{};
            for (std::size_t i = 0; i < 2; ++i) {
                const ModeArrays& modes = banks[i].modes();
                std::fill_n(modes.gain, size, 1.0F);
                banks[i].wake();
                banks[i].tune(7, omega);
                modes.decay[7] = decay;
                modes.re[7] = 0.6F;
                modes.im[7] = 0.8F;
                banks[i].ring(outs[i]);
            }
            for (int frame = 0; frame < block_frames; ++frame) {
                worst = std::max(worst, std::abs(outs[0][frame] - outs[1][frame]));
            }
        }
        INFO(hwy::TargetName(target));
        CHECK(to_db(worst) < -85);
    }
    hwy::SetSupportedTargetsForTest(0);
}

TEST_CASE("every vector target mixes and interpolates by the plain formulas") {
    std::array<float, 2 * block_frames> wave{};
    for (std::size_t i = 0; i < wave.size(); ++i) wave[i] = std::sin(0.7 * i);
    for (const auto target : hwy::SupportedAndGeneratedTargets()) {
        hwy::SetSupportedTargetsForTest(target);
        const MixKernels kernels = mix_kernels();
        Block read{};
        kernels.interpolate(Sinc::table(), wave.data(), 20.3, 0.9, read);
        Block error = read;
        kernels.add_ramped(std::span(read).first(101), 0, 101.0F / 128, error.data());
        kernels.add_ramped(std::span(read).subspan(101), 101.0F / 128, 2, &error[101]);
        CHECK(kernels.mean_square(read) == Approx(square(rms(read))));
        for (int i = 0; i < block_frames; ++i)
            error[i] -= std::sin(0.7 * (20.3 + 0.9 * i)) * (1 + 2.0 * (i + 1) / block_frames);
        INFO(hwy::TargetName(target));
        CHECK(peak(error) < 1e-3);
        CHECK(kernels.is_within(read, 1.1F));
        read.back() = NAN;
        CHECK_FALSE(kernels.is_within(read, 1.1F));
    }
    hwy::SetSupportedTargetsForTest(0);
}

TEST_CASE("a mode keeps its pitch and decay, from 20 Hz to 20 kHz, ringing or driven") {
    const double hz = GENERATE(20.0, 441.0, 3000.0, 6000.0, 20000.0);
    const bool driven = GENERATE(false, true);
    ResonatorBank bank(1);
    bank.tune(0, 2 * pi * hz / 48000);
    bank.modes().decay[0] = 0.5F / 48000;
    bank.modes().gain[0] = bank.modes().re[0] = 1;
    bank.wake();
    const std::vector<float> inputs(bank.padded_size());
    std::vector<float> heard;
    while (heard.size() < 96000) {
        Block out{};
        driven ? bank.drive({Block{}, inputs}, out) : static_cast<void>(bank.ring(out));
        heard.insert(heard.end(), out.begin(), out.end());
    }
    CHECK(pitch_near(heard, hz, 1e-3) == Approx(hz).epsilon(3e-5));  // 0.05 cents
    CHECK(decay_rate_at(heard, hz) == Approx(0.5).epsilon(0.01));
}

TEST_CASE("a steel ball's contact time and patch are Hertz's") {
    const HertzPair pair{.compliance = 2 * (1 - 0.29 * 0.29) / 2e11, .curvature = 100};
    const double mass = 7850 * 4.0 / 3 * pi * 1e-6;
    CHECK(pair.contact_seconds(mass, 1) == Approx(70.65e-6).epsilon(0.005));
    CHECK(pair.contact_seconds(mass, 32) == Approx(70.65e-6 / 2).epsilon(0.005));
    CHECK(pair.patch_radius(1000) == Approx(0.4095e-3).epsilon(0.001));
}

TEST_CASE("a pulse keeps its impulse and its moment, however short, and across blocks") {
    const double duration = GENERATE(0.05, 3.4, 40.0, 200.0);
    const double start = GENERATE(10.0, 100.3, 240.7);
    std::array<Block, 2> blocks{};
    double impulse = 0;
    double moment = 0;
    for (int i = 0; i < 2; ++i) {
        add_pulse(start - i * block_frames, duration, 2, blocks[i]);
        for (int frame = 0; frame < block_frames; ++frame) {
            impulse += blocks[i][frame];
            moment += blocks[i][frame] * (i * block_frames + frame);
        }
    }
    CHECK(impulse == Approx(2).epsilon(0.002));
    CHECK(moment / impulse == Approx(start + duration / 2 + Sinc::reach).margin(0.02));
}

}  // namespace
}  // namespace tetrachord::test
