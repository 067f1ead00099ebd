#include "runtime/sound/sources/player_voice.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/sound/dsp/sinc.hpp"
#include "runtime/sound/wav.hpp"

namespace tetrachord::sound {
namespace {

constexpr float player_radius = 0.1F;  // m
constexpr int max_step = 20;  // clip frames for each of ours: 768 kHz at 44.1 kHz, with room to spare

}  // namespace

PlayerVoice::PlayerVoice(const PlayerDef& def)
    : Voice(def.voice, def.placed ? player_radius : 0),
      clip_(def.clip),
      loop_(def.loop),
      stereo_(def.clip->channels == 2 && !def.placed && def.voice.tap != Tap::mono),
      start_(def.start) {}

void PlayerVoice::fetch(std::int64_t first, int channel, std::span<float> out) const noexcept {
    const auto frames = static_cast<std::int64_t>(clip_->frames());
    const int channels = clip_->channels;
    std::ranges::fill(out, 0.0F);
    for (std::int64_t done = std::max<std::int64_t>(0, -first); done < std::ssize(out);) {
        const std::int64_t from = loop_ ? (first + done) % frames : first + done;
        const std::int64_t count = std::min(std::ssize(out) - done, frames - from);
        if (count <= 0) return;
        const float* in = &clip_->samples[from * channels];
        if (channels == 1) {
            std::copy_n(in, count, &out[done]);
        } else {
            for (std::int64_t i = 0; i < count; ++i) {
                out[done + i] = channel < 0 ? (in[2 * i] + in[2 * i + 1]) / 2 : in[2 * i + channel];
            }
        }
        done += count;
    }
}

void PlayerVoice::resample(const RenderContext& context, double step, int channel,
                           Block& out) const noexcept {
    if (step == 1 && place_ == std::floor(place_))
        return fetch(static_cast<std::int64_t>(place_), channel, out);

    // Going faster than one to one, the sinc is stretched, to stop what would fold down.
    const double stretch = std::max(1.0, step);
    const int reach = static_cast<int>(std::ceil(Sinc::reach * stretch));
    const auto first = static_cast<std::int64_t>(std::floor(place_)) - reach;
    std::array<float, (block_frames + 2 * Sinc::reach + 1) * max_step> window;
    fetch(first, channel,
          std::span(window).first(static_cast<std::size_t>(block_frames * step) + 2 * reach + 3));

    const Sinc& sinc = Sinc::table();
    if (step <= 1)
        return context.kernels.interpolate(sinc, window.data(), place_ - static_cast<double>(first), step,
                                           out);
    const auto narrowing = static_cast<float>(1 / stretch);
    for (int frame = 0; frame < block_frames; ++frame) {
        const double at = place_ - static_cast<double>(first) + frame * step;
        const int whole = static_cast<int>(at);
        const auto fraction = static_cast<float>(at - whole);
        float sum = 0;
        for (int i = 1 - reach; i <= reach; ++i)
            sum += window[whole + i] * sinc.at((i - fraction) * narrowing);
        out[frame] = sum * narrowing;
    }
}

Channels PlayerVoice::render(RenderContext& context, StereoBlock& out) noexcept {
    const double step =
        std::min<double>(max_step, clip_->sample_rate * double{controls().pitch} / context.sample_rate);
    if (start_ != never) {
        if (start_ >= context.start + block_frames) return Channels::silent;
        // It is as late as a pulse is, so that a clip and an impact of the same frame sound together.
        place_ = -step * static_cast<double>(std::max<Frame>(0, start_ - context.start) + Sinc::reach);
        start_ = never;
    }
    const auto frames = static_cast<double>(clip_->frames());
    if (!loop_ && place_ > frames + Sinc::reach * std::max(1.0, step)) return Channels::silent;

    resample(context, step, stereo_ ? 0 : -1, out.left);
    if (stereo_) resample(context, step, 1, out.right);
    place_ += step * block_frames;
    // A loop stays clear of frame 0, before which there is silence.
    const double margin = Sinc::reach * max_step + 1;
    if (loop_ && place_ > margin + frames) place_ = margin + std::fmod(place_ - margin, frames);
    return stereo_ ? Channels::stereo : Channels::mono;
}

}  // namespace tetrachord::sound
