// Soft models, and an engine to hear one through.
#pragma once

#include "runtime/sound/engine.hpp"
#include "runtime/sound/soft_model.hpp"
#include "tests/physics/soft/rig.hpp"
#include "tests/support/signal.hpp"

namespace tetrachord::test {

struct SoundingBall {
    std::shared_ptr<const Asset> asset = soft_ball_asset();
    SoftShape shape = must(soft::make_model(*asset));
    std::shared_ptr<const sound::SoftModel> model =
        must(sound::SoftModel::create(shape->network, {}, asset.get()));
};

inline const SoundingBall& sounding_ball() {
    static const SoundingBall ball;
    return ball;
}

/// An impact of 1 N s on the ball's surface, towards its centre.
inline NodeForce force_from(Vec3 direction, float seconds = 0.002F,
                            const SoundingBall& ball = sounding_ball()) {
    SoftRig rig({}, false);
    NodeForce force = rig.world.node_force(rig.add(ball.shape, Vec3(0)), -direction, 0.1F * direction, 1);
    force.duration = seconds;
    force.energy = 100;
    force.start = 1000;
    return force;
}

struct Hearing {
    explicit Hearing(sound::SoftDef def = {}, Vec3 listener = {0.3F, 0.93F, 0.2F},
                     const sound::Settings& settings = {.limiter = false})
        : engine(settings) {
        if (!def.model) def.model = sounding_ball().model;
        engine.set_listener(sound::looking_at(listener, Vec3(0)));
        voice = must(engine.add(def));
    }

    Hearing& strike(const NodeForce& force = force_from({0, 1, 0})) {
        engine.post(voice, force);
        return *this;
    }

    std::vector<float> listen(double seconds, std::size_t chunk = 4096) {
        std::vector<float> stereo(2 * std::lround(seconds * default_sample_rate));
        for (std::size_t at = 0; at < stereo.size(); at += 2 * chunk)
            engine.render(std::span(stereo).subspan(at, std::min(2 * chunk, stereo.size() - at)));
        return channel(stereo);
    }

    sound::Engine engine;
    VoiceId voice;
};

/// 1 m and 20 g, in twenty springs, under 200 N.
inline std::shared_ptr<const sound::SoftModel> taut_string() {
    soft::HandDef def;
    for (Index i = 0; i <= 20; ++i) {
        def.positions.emplace_back(0.05F * static_cast<float>(i), 0, 0);
        def.masses.push_back(0.001F);
        if (i > 0) def.springs.push_back({{i - 1, i}, 0.04F, 2e4F});
    }
    const std::array<Index, 2> ends{0, 20};
    return must(sound::SoftModel::create(must(soft::make_model(def))->network, ends));
}

}  // namespace tetrachord::test
