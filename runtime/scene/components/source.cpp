#include "runtime/scene/components/source.hpp"

#include <cmath>

#include "runtime/scene/scene.hpp"
#include "runtime/sound/engine.hpp"
#include "runtime/sound/wav.hpp"

namespace tetrachord {

Status SourcePart::start(Scene& scene, Entity& entity) {
    if (auto* player = std::get_if<sound::PlayerDef>(&def_)) {
        const Frame birth = std::llround(entity.birth * scene.engine().settings().sample_rate);
        player->start = std::max(scene.clock(), scene.heard_at(birth));
    }
    return std::visit(
        [&](auto& def) {
            def.voice = scene.voice_def(entity);
            return scene.adopt_voice(entity, scene.engine().add(def));
        },
        def_);
}

bool SourcePart::after_step(Scene& /*scene*/, Entity& entity) {
    const auto* player = std::get_if<sound::PlayerDef>(&def_);
    if (player == nullptr || player->loop) return true;
    // It may have started late in its first tick, and its removal is dated to the start of this one.
    const double tick = physics::tick_seconds * entity.controls.pitch;
    played_ += tick;
    return played_ - 3 * tick < static_cast<double>(player->clip->frames()) / player->clip->sample_rate;
}

}  // namespace tetrachord
