#include "runtime/sound/profile.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <mutex>

#include "formats/math.hpp"
#include "runtime/base/random.hpp"
#include "runtime/sound/dsp/prefetch.hpp"
#include "runtime/sound/dsp/two_pole.hpp"
#include "runtime/sound/wav.hpp"

namespace tetrachord::sound {
namespace {

constexpr double fractal_spacing = 10e-6;         // m
constexpr std::size_t fractal_samples = 1 << 18;  // 2.6 m, so that it is not heard to repeat
constexpr int level_count = 10;
constexpr std::size_t coarsest_step = 1 << (level_count - 1);
constexpr std::size_t max_recorded_samples = 1 << 24;

/// A loop at half the rate, through a half-band filter.
std::vector<float> halved(const std::vector<float>& loop) {
    constexpr std::array odd_taps{0.3100F, -0.0834F, 0.0314F, -0.0103F, 0.0023F};
    const std::size_t size = loop.size();
    std::vector<float> half(size / 2);
    for (std::size_t i = 0; i < half.size(); ++i) {
        half[i] = loop[2 * i] / 2;
        for (std::size_t k = 0; k < odd_taps.size(); ++k) {
            half[i] += odd_taps[k] *
                       (loop[(2 * i + 2 * k + 1) % size] + loop[(2 * i + 16 * size - 2 * k - 1) % size]);
        }
    }
    return half;
}

/// Adds a loop, whose last sample repeats its first, read from `place` on. `step` grows by `speeding` each
/// frame.
void add_read(const std::vector<float>& loop, double place, float step, float speeding, float share,
              Block& out) {
    const int size = static_cast<int>(loop.size()) - 1;
    place = std::fmod(place, size);
    const int start = static_cast<int>(place);
    const auto offset = static_cast<float>(place - start);
    prefetch_front(std::as_bytes(std::span(loop).subspan(start)),
                   sizeof(float) * static_cast<std::size_t>(step * block_frames + 16));
    std::array<int, block_frames> wholes;
    Block parts;
    for (int frame = 0; frame < block_frames; ++frame) {
        const auto n = static_cast<float>(frame);
        const float onward = offset + n * (step + speeding * (n - 1) / 2);
        wholes[frame] = start + static_cast<int>(onward);
        parts[frame] = onward - static_cast<float>(wholes[frame] - start);
    }
    if (wholes.back() + 1 >= size) {
        for (int& whole : wholes) whole %= size;
    }
    std::array<std::array<float, 2>, block_frames> around;  // fetched first, so that the blend is vectorised
    for (int frame = 0; frame < block_frames; ++frame)
        std::memcpy(&around[frame], &loop[wholes[frame]], sizeof around[0]);
    for (int frame = 0; frame < block_frames; ++frame) {
        out[frame] += share * (around[frame][0] + parts[frame] * (around[frame][1] - around[frame][0]));
    }
}

}  // namespace

Profile::Profile(std::vector<float> samples, double spacing, double patch_scale)
    : spacing_(spacing), patch_scale_(patch_scale) {
    double mean = 0;
    for (const float sample : samples) mean += sample / static_cast<double>(samples.size());
    for (float& sample : samples) sample -= static_cast<float>(mean);
    for (int level = 0; level < level_count; ++level) {
        double energy = 0;
        for (const float sample : samples) energy += square(double{sample});
        std::vector<float> next = halved(samples);
        const auto rms = static_cast<float>(std::sqrt(energy / static_cast<double>(samples.size())));
        samples.push_back(samples.front());
        // A recording may hold next to nothing at long wavelengths, and that must not be blown up.
        levels_.push_back({std::move(samples), level == 0 ? rms : std::max(rms, levels_.back().rms / 2)});
        samples = std::move(next);
    }
}

std::shared_ptr<const Profile> Profile::fractal(double slope) {
    // It takes milliseconds to make and never changes, so a process makes one for each quarter of slope.
    slope = std::round(4 * std::clamp(slope, 1.0, 4.0)) / 4;
    static std::mutex mutex;
    // They are never freed, since a host's allocator may be gone by the time that the process ends.
    static auto& made = *new std::map<double, std::shared_ptr<const Profile>>;
    const std::scoped_lock lock(mutex);
    std::shared_ptr<const Profile>& profile = made[slope];
    if (profile) return profile;

    // Octaves of random knots joined by straight lines. A gradient's power in each octave goes as k^(3 -
    // slope).
    Random random(static_cast<std::uint64_t>(slope * 1000));
    std::vector<float> samples(fractal_samples, 0);
    for (std::size_t step = 1; step <= coarsest_step; step *= 2) {
        const auto height = static_cast<float>(std::pow(step, (slope - 3) / 2));
        const float first = random.uniform(-height, height);
        float from = first;
        for (std::size_t knot = 0; knot < fractal_samples; knot += step) {
            const float to = knot + step == fractal_samples ? first : random.uniform(-height, height);
            for (std::size_t i = 0; i < step; ++i)
                samples[knot + i] += std::lerp(from, to, static_cast<float>(i) / step);
            from = to;
        }
    }
    profile.reset(new Profile(std::move(samples), fractal_spacing, 1));
    return profile;
}

Result<std::shared_ptr<const Profile>> Profile::recorded(const Clip& clip, double recorded_speed) {
    if (!(recorded_speed >= 1e-3 && recorded_speed <= 100)) {
        return Error::of("the recording's speed is out of range", "Give 0.001 to 100 m/s");
    }
    if (clip.frames() < 4 * coarsest_step || clip.frames() > max_recorded_samples) {
        return Error::of("the recording has " + std::to_string(clip.frames()) +
                             " frames, too few or too many to scrape with",
                         "Use from 0.1 s to 5 minutes of steady scraping");
    }
    const auto mono = [&](std::size_t frame) {
        return (clip.samples[frame * clip.channels] + clip.samples[(frame + 1) * clip.channels - 1]) / 2;
    };
    // The end is faded into the start, at constant power, to close the loop.
    const std::size_t size = (clip.frames() / coarsest_step - 1) * coarsest_step;
    std::vector<float> samples(size);
    for (std::size_t i = 0; i < size; ++i) {
        const float t = static_cast<float>(i) / coarsest_step;
        samples[i] = t < 1 ? std::sqrt(t) * mono(i) + std::sqrt(1 - t) * mono(size + i) : mono(i);
    }
    const double spacing = recorded_speed / clip.sample_rate;
    std::shared_ptr<const Profile> profile(
        new Profile(std::move(samples), spacing, spacing / finest_patch / 2));
    if (!(profile->levels_.front().rms > 1e-7F))
        return Error::of("the recording is silent", "Use a recording of a scrape");
    return profile;
}

void Profile::read(const Pass& pass, Cursor& cursor, Block& out) const noexcept {
    const auto level_for = [&](double length) {
        return std::clamp(std::log2(length / spacing_), 0.0, level_count - 1.001);
    };
    const double patch = pass.patch * patch_scale_;
    const double felt = level_for(patch);
    const auto lower = static_cast<std::size_t>(felt);
    const float rms = std::lerp(levels_[lower].rms, levels_[lower + 1].rms, static_cast<float>(felt - lower));

    // Straight lines between a level's samples leave notches that sweep with the speed, so a level well finer
    // than the patch is read, and filtered. Features that pass faster than the frames are ultrasonic, and are
    // left out.
    const double level = level_for(std::max<double>({patch / 4, pass.step_from, pass.step_to}));
    const double speeding = (pass.step_to - pass.step_from) / block_frames;
    Block raw{};
    for (std::size_t side = 0; side < 2; ++side) {
        const std::size_t index = static_cast<std::size_t>(level) + side;
        const std::vector<float>& samples = levels_[index].samples;
        const double per_metre = 1 / (spacing_ * (1 << index));
        const float share = (1 - static_cast<float>(std::abs(level - index))) / rms;
        add_read(samples, cursor.place * per_metre, static_cast<float>(pass.step_from * per_metre),
                 static_cast<float>(speeding * per_metre), share, raw);
    }
    cursor.place += block_frames * (pass.step_from + speeding * (block_frames - 1) / 2);

    const auto follow = static_cast<float>(-std::expm1(-pi * pass.step_to / patch));
    const TwoPole two_lags{.keep = {1 - follow, follow * (1 - follow), 0, 1 - follow},
                           .take = {follow, square(follow)}};
    cursor.smoothed = two_lags.run(cursor.smoothed, raw);
    const float ramp = (pass.gain_to - pass.gain_from) / block_frames;
    for (int frame = 0; frame < block_frames; ++frame) {
        out[frame] += raw[frame] * (pass.gain_from + ramp * static_cast<float>(frame));
    }
}

}  // namespace tetrachord::sound
