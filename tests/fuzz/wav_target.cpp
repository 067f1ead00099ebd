#include <array>
#include <cmath>

#include "runtime/sound/engine.hpp"
#include "runtime/sound/wav.hpp"
#include "tests/fuzz/targets.hpp"
#include "tests/support/workspace.hpp"
#include "tools/springgen/match/recording.hpp"

namespace tetrachord::fuzz {

bool play_wav(std::string_view bytes) {
    Result<sound::Clip> decoded = sound::decode_wav(as_bytes(bytes));
    if (!decoded) return refused(decoded.error());
    const auto clip = std::make_shared<const sound::Clip>(*std::move(decoded));

    const sound::Clip again = test::must(sound::decode_wav(as_bytes(test::must(sound::encode_wav(*clip)))));
    expect(again.samples == clip->samples && again.sample_rate == clip->sample_rate &&
               again.channels == clip->channels,
           "a clip is read as it was written");

    sound::Engine engine({.max_voices = 2, .max_events = 16});
    test::must(engine.add(sound::PlayerDef{.clip = clip, .loop = true}));
    test::must(engine.add(sound::PlayerDef{.clip = clip, .placed = false}));
    std::array<float, 1024> stereo{};
    engine.render(stereo);
    expect_limited(stereo);
    return true;
}

bool find_partials(std::string_view bytes) {
    const Result<springgen::RecordedStrike> strike = springgen::read_strike(scribble("strike.wav", bytes));
    if (!strike) return refused(strike.error());
    expect(!strike->partials.empty(), "a strike has partials");
    for (const springgen::RecordedPartial& partial : strike->partials) {
        expect(partial.hz > 0 && partial.decay_rate > 0 &&
                   std::isfinite(partial.hz + partial.decay_rate + partial.clarity_db),
               "a partial has a pitch, and dies away");
    }
    return true;
}

}  // namespace tetrachord::fuzz
