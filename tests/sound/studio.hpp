// An engine with the few things that every sound test needs around it.
#pragma once

#include "runtime/sound/engine.hpp"
#include "runtime/sound/model.hpp"
#include "runtime/sound/soft_model.hpp"
#include "tests/support/ringing_asset.hpp"
#include "tests/support/signal.hpp"
#include "tests/support/workspace.hpp"

namespace tetrachord::test {

inline std::shared_ptr<const sound::Model> model_of(const Asset& asset) {
    return must(sound::Model::create(std::make_shared<const Asset>(asset)));
}

/// `count` frequencies from 200 Hz to 16 kHz, a little out of step with each other.
inline std::vector<double> spread_frequencies(int count, double stretch = 1) {
    std::vector<double> frequencies(count);
    for (int i = 0; i < count; ++i)
        frequencies[i] = stretch * (200 + 15800 * std::pow(i / (count - 1.0), 1.5));
    return frequencies;
}

inline constexpr Vec3 ahead{0, 0, -1};           // of the listener, 1 m away
inline constexpr Vec3 bar_end{-0.2F, 0.01F, 0};  // on a ringing_asset, where every mode moves most

struct Studio : sound::Engine {
    explicit Studio(const sound::Settings& chosen = {.max_voices = 64, .max_events = 4096})
        : Engine(chosen) {}

    VoiceId add_body(const Asset& asset, const sound::Controls& controls = {}) {
        return must(
            add(sound::BodyDef{.voice = {.pose = {ahead}, .controls = controls}, .model = model_of(asset)}));
    }

    /// Interleaved stereo.
    std::vector<float> record(double seconds) {
        std::vector<float> stereo(2 * std::lround(seconds * settings().sample_rate));
        render(stereo);
        return stereo;
    }
    std::vector<float> record_left(double seconds) { return channel(record(seconds)); }
};

/// A downward impact from a hard ball of 1 mm radius and half a gram, too short to favour any audible mode.
inline VoiceImpact impact_on(VoiceId body, Vec3 point = bar_end, Frame when = 0) {
    return {.start = when,
            .a = {.body = body, .point_local = point, .push_local = {0, -1, 0}},
            .b = {.curvature = 1000},
            .impulse = 1e-3F,
            .speed = 2};
}

/// Four masses of 10 g, each joined to the others, which ring at about 300 Hz.
inline std::shared_ptr<const sound::SoftModel> soft_tetrahedron() {
    SoftNetwork network{.positions = {{0.03F, 0.03F, 0.03F},
                                      {0.03F, -0.03F, -0.03F},
                                      {-0.03F, 0.03F, -0.03F},
                                      {-0.03F, -0.03F, 0.03F}},
                        .masses = std::vector(4, 0.01F),
                        .alpha = 40};
    for (Index a = 0; a < 4; ++a) {
        const Vec3 position = network.positions[a];
        network.patches.push_back({{.nodes = {a, a, a, a}}, position, 0.003F * normalize(position)});
        for (Index b = 0; b < a; ++b)
            network.springs.push_back({{b, a}, distance(position, network.positions[b]), 1e4F});
    }
    return must(sound::SoftModel::create(network));
}

/// On a soft_tetrahedron: an impact, or with a grain a piece of a scrape.
inline NodeForce node_force(Frame when = 0, float grain = 0) {
    return {.start = when,
            .duration = grain > 0 ? 0.03F : 0.001F,
            .energy = 1,
            .impulse_local = Vec3(-1e-3F),
            .shares = {1},
            .grain = grain};
}

}  // namespace tetrachord::test
