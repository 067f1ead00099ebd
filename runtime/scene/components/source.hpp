// Entities that are a voice and nothing more: oscillators, PCM players and the room.
#pragma once

#include <variant>

#include "runtime/scene/part.hpp"

namespace tetrachord {

class SourcePart : public Part {
public:
    using Def = std::variant<sound::OscillatorDef, sound::PlayerDef, sound::RoomDef>;

    /// The pose and controls of the def's voice are taken from the entity.
    explicit SourcePart(Def def) : def_(std::move(def)) {}

    Status start(Scene& scene, Entity& entity) override;

    /// A player that does not loop goes when it has played.
    bool after_step(Scene& scene, Entity& entity) override;

private:
    Def def_;
    double played_ = 0;  // s of the clip
};

}  // namespace tetrachord
