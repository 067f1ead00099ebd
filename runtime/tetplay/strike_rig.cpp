#include "runtime/tetplay/strike_rig.hpp"

#include <cmath>

#include "runtime/sound/engine.hpp"
#include "runtime/tetplay/wav_file.hpp"

namespace tetrachord::tetplay {

Result<float> render_hit(const StrikeRig& rig, std::optional<double> seconds,
                         const std::function<Status(std::span<const float>)>& take) {
    constexpr float rung_out = 1e-4F;
    sound::Engine engine(rig.settings);
    const Result<VoiceId> body = engine.add(sound::BodyDef{.model = rig.model});
    const Result<VoiceId> ball = engine.add(sound::BodyDef{.material = rig.striker.material});
    TETRACHORD_TRY(body);
    TETRACHORD_TRY(ball);
    sound::Striker striker = rig.striker;
    striker.body = *ball;
    engine.set_listener(sound::looking_at(rig.listener, Vec3(0)));
    engine.post(sound::strike(*rig.model, *body, rig.point, striker));

    std::vector<float> block;
    const std::size_t second = 2 * rig.settings.sample_rate;
    const std::size_t most = 2 * std::lround(seconds.value_or(30) * rig.settings.sample_rate);
    float loudest = 0;
    for (std::size_t done = 0; done < most;) {
        block.assign(std::min(most - done, second / 8 * 2), 0);
        engine.render(block);
        TETRACHORD_TRY(take(block));
        done += block.size();
        float latest = 0;
        for (const float sample : block) latest = std::max(latest, std::abs(sample));
        loudest = std::max(loudest, latest);
        if (!seconds && done >= second && latest <= rung_out * loudest) break;
    }
    return engine.statistics().peak_before_limiter;
}

Result<Take> record(const StrikeRig& rig, std::optional<double> seconds) {
    Clip clip{.sample_rate = rig.settings.sample_rate};
    const Result<float> peak = render_hit(rig, seconds, [&](std::span<const float> block) {
        clip.samples.insert(clip.samples.end(), block.begin(), block.end());
        return Status();
    });
    TETRACHORD_TRY(peak);
    return Take{std::move(clip), *peak};
}

Path bank_folder(const StrikeOptions& options) {
    if (!options.folder.empty()) return options.folder;
    if (!options.wav.empty()) return Path(options.wav).replace_extension();
    return options.asset.stem() += options.variations > 0 ? "_hits" : "_loops";
}

SampleFormat bank_format(const StrikeOptions& options) {
    return sample_format(options.bits == 0 ? 24 : options.bits);
}

float bank_gain(float peak, const StrikeOptions& options) {
    constexpr float loudest = 0.84F;  // -1.5 dBFS, which leaves room for peaks between samples
    return static_cast<float>(loudest / peak * std::pow(10, std::min(options.gain_db, 0.0) / 20));
}

}  // namespace tetrachord::tetplay
