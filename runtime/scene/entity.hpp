// The nodes of the scene graph.
#pragma once

#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "formats/asset.hpp"
#include "formats/os/files.hpp"
#include "runtime/base/events.hpp"
#include "runtime/sound/settings.hpp"

namespace tetrachord {

using EntityId = Handle<struct EntityTag>;

using Extent = Aabb;  // in the world

/// How an entity is drawn, where that is not as its asset and material have it.
struct Look {
    bool visible = true;
    std::optional<Vec3> colour;  // sRGB
    Path texture;                // a PNG or TGA file; empty for the asset's own
    float opacity = 1;
    float glow = 0;  // 0 to 1: how much it shines with a light of its own
};

/// What changes shape from tick to tick, in world space. All empty for a rigid body.
struct Figure {
    std::vector<Vec3> positions;  // in place of the Appearance's own, one for one
    std::vector<Vec3> normals;

    std::vector<Vec3> particles;  // drawn as sprites, or as a liquid
    float particle_radius = 0;    // m
    bool liquid = false;
    std::vector<Vec4> streaks;  // balls, with the radius in w, that blur a liquid's flying particles
    std::vector<Edge> springs;  // between particles, drawn as lines
};

enum class EntityKind { group, ground, rigid, soft, water, source };

/// A mesh, a transform, a material, a body and a sound source, any of which may be missing.
struct Entity {
    EntityId id;
    std::string name;
    EntityKind kind = EntityKind::group;

    EntityId parent;
    std::vector<EntityId> children;
    Pose local;          // within the parent, for whatever is carried by it and not moved by the physics
    Pose pose;           // in the world; the origin is the centre of mass
    Pose previous_pose;  // one tick ago, for drawing between ticks
    Extent bounds;       // in the world, around this entity and all below it, over the last tick

    /// Shared by all entities of one shape. Null for what has no mesh, and while the mesh is being cooked.
    std::shared_ptr<const Asset> asset;
    Material material;
    Look look;
    Figure figure;

    bool fixed = false;  // moved by script, or not at all
    BodyId body;         // in the physics
    BodyId voice;        // in the sound engine: read it with `voice_id`
    sound::Controls controls;
    sound::Controls loading;  // factors on those, from the water that lies on it
    double birth = 0;         // s of simulated time; it may lie within a tick

    [[nodiscard]] VoiceId voice_id() const noexcept { return VoiceId::unpack(voice); }
};

/// Looks along its own -z, with +y up.
struct Camera {
    Pose pose{{0, 0.5F, 1}, no_rotation};
    float field_of_view = 45;  // degrees, from bottom to top
    float focus = 1;           // m to what the scene looks at; a scale for flying speed and shadows

    /// Upright, at `position` and facing `target`.
    void aim(Vec3 position, Vec3 target);
};

struct Light {
    enum class Kind { sun, point };
    Kind kind = Kind::sun;
    Vec3 position{0};                      // of a point light
    Vec3 direction{-0.4F, -0.8F, -0.45F};  // in which a sun's light travels
    Vec3 colour{1};                        // sRGB
    float intensity = 1;  // 1 lights a facing white surface fully; from 1 m for a point light
};

}  // namespace tetrachord
