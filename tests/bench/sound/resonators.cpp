// Each side gives every voice a signal of its own, in single precision, through the same filters: those of
// Faust's pm.modeFilter. Ours is the call that a body's voice makes for each block.
#include "tests/bench/sound/resonators.hpp"

#include <fmt/core.h>

#include <cmath>
#include <memory>
#include <utility>

#include "formats/material.hpp"
#include "runtime/base/denormals.hpp"
#include "runtime/base/random.hpp"
#include "runtime/sound/resonator/bank.hpp"
#include "runtime/sound/settings.hpp"
#include "tests/bench/bench.hpp"
#include "tests/bench/sound/multiply_add_limit.hpp"

using FaustVoice = std::function<void(int frames, float* in, float* out)>;
FaustVoice make_faust_vec(int sample_rate);
FaustVoice make_faust_tuned(int sample_rate);

namespace tetrachord::bench {
namespace {

using sound::Block;
using sound::block_frames;

constexpr int voice_count = 200;
constexpr int mode_count = 128;
constexpr double bank_samples = voice_count * mode_count * block_frames;

/// As in faust_bank.dsp. Rates are for a frame.
struct BenchMode {
    explicit BenchMode(int i)
        : omega(2 * pi * (100 + 120 * i) / default_sample_rate),
          decay(t60_times_decay / (20 - 0.1 * i) / default_sample_rate),
          gain(1.0 / (1 + i)) {}

    double omega, decay, gain;
};

/// Filters one block into another. With no input, it rings freely.
using Filter = std::function<void(Block* in, Block& out)>;

Filter our_filter() {
    const auto bank = std::make_shared<sound::ResonatorBank>(mode_count);
    std::vector<float> inputs(bank->padded_size());
    for (int i = 0; i < mode_count; ++i) {
        const BenchMode mode(i);
        bank->tune(i, mode.omega);
        bank->modes().decay[i] = static_cast<float>(mode.decay);
        bank->modes().gain[i] = static_cast<float>(mode.gain);
        inputs[i] = static_cast<float>(1 / std::cos(mode.omega / 2));
    }
    bank->wake();
    return [bank, inputs, last = 0.0F](const Block* in, Block& out) mutable {
        out.fill(0);
        if (in == nullptr) return static_cast<void>(bank->ring(out));
        Block force;  // Faust's filter has a zero at the Nyquist frequency, which ours lacks
        force[0] = in->front() + std::exchange(last, in->back());
        for (int i = 1; i < block_frames; ++i) force[i] = (*in)[i] + (*in)[i - 1];
        bank->drive({force, inputs}, out);
    };
}

Filter faust_filter(const FaustVoice& voice) {
    return [voice](Block* in, Block& out) {
        static Block silence{};
        voice(block_frames, (in != nullptr ? *in : silence).data(), out.data());
    };
}

/// In double precision.
std::vector<double> exact_response(std::span<const Block> input) {
    std::vector<double> response(input.size() * block_frames);
    for (int i = 0; i < mode_count; ++i) {
        const BenchMode mode(i);
        const double radius = std::exp(-mode.decay);
        const double pull = 2 * radius * std::cos(mode.omega);
        double last = 0;
        double before = 0;
        for (std::size_t frame = 0; frame < response.size(); ++frame) {
            const double next =
                input[frame / block_frames][frame % block_frames] + pull * last - square(radius) * before;
            response[frame] += mode.gain * (next - before);
            before = std::exchange(last, next);
        }
    }
    return response;
}

/// A second of noise, or else one impulse and then silence.
std::vector<Block> excitation(bool driven) {
    std::vector<Block> input(default_sample_rate / block_frames, Block{});
    input[0][0] = 1e-3F;
    if (!driven) return input;
    Random random(1);
    for (Block& block : input) {
        for (float& sample : block) sample = random.uniform(-1e-3F, 1e-3F);
    }
    return input;
}

/// The rms error over the whole input, beside the signal's own.
double error_db(const Filter& filter, std::vector<Block> input, bool driven) {
    const std::vector<double> exact = exact_response(input);
    double error = 0;
    double power = 0;
    for (std::size_t block = 0; block < input.size(); ++block) {
        Block out;
        filter(driven || block == 0 ? &input[block] : nullptr, out);
        for (int i = 0; i < block_frames; ++i) {
            error += square(out[i] - exact[block * block_frames + i]);
            power += square(exact[block * block_frames + i]);
        }
    }
    return 10 * std::log10(error / power);
}

struct Contender {
    std::string name;
    std::function<Filter()> make;
    int blocks_in_turn;
    std::vector<Filter> voices;
    std::vector<double> seconds;  // for a block of all the voices

    [[nodiscard]] double rate() const { return bank_samples / percentile(seconds, 0.5); }
};

void compare_banks(const std::string& work, bool driven) {
    std::vector<Block> input = excitation(driven);
    std::array<Contender, 3> all{
        {{"", our_filter, 20},
         {"Faust -vec ", [] { return faust_filter(make_faust_vec(default_sample_rate)); }, 3},
         {"-vec -vs 4 ", [] { return faust_filter(make_faust_tuned(default_sample_rate)); }, 3}}};
    Block out;
    for (Contender& each : all) {
        for (int voice = 0; voice < voice_count; ++voice)
            each.voices.emplace_back(each.make())(input.data(), out);
    }
    // They take turns, so that whatever else the machine does falls on each alike.
    std::vector<double> limits;
    for (int round = 0; round < 20; ++round) {
        for (Contender& each : all) {
            for (int block = 0; block < each.blocks_in_turn; ++block) {
                each.seconds.push_back(cpu_seconds([&] {
                    for (const Filter& voice : each.voices) voice(driven ? &input[block] : nullptr, out);
                }));
            }
        }
        limits.push_back(multiply_adds_a_second());
    }
    const auto describe = [&](const Contender& each) {
        return fmt::format("{}{:.2f} G/s, error {:.0f} dB", each.name, 1e-9 * each.rate(),
                           error_db(each.make(), input, driven));
    };
    const auto ratio = [&](const Contender& peer) {
        return fmt::format("{:.1f} times faster", all[0].rate() / peer.rate());
    };
    print_row(work, describe(all[0]), describe(all[1]), ratio(all[1]));
    print_row("  beside the best of Faust's options",
              fmt::format("worst block {:.2f} ms", 1e3 * percentile(all[0].seconds, 1)), describe(all[2]),
              ratio(all[2]));
    if (!driven) return;
    const double limit = percentile(limits, 0.5);
    print_row("  counted as 3 multiply-adds a sample", fmt::format("{:.1f} G/s", 3e-9 * all[0].rate()),
              fmt::format("the core's limit {:.1f} G/s", 1e-9 * limit),
              fmt::format("{:.0f}%", 300 * all[0].rate() / limit));
}

}  // namespace

void resonator_rows() {
    const FlushDenormals flush;
    compare_banks("Resonators, 200 voices of 128 modes, driven by noise", true);
    compare_banks("The same, ringing freely", false);
}

}  // namespace tetrachord::bench
