// What a TcSoftWorld is: the soft bodies' world, and a rigid one that mirrors the host's bodies. The mirror
// is set from the host before each step, so that the solver meets each of them with its mass and its
// supports.
#pragma once

#include "runtime/softbody/conversions.hpp"
#include "runtime/softbody/voice.hpp"

namespace tetrachord::c_api {

struct HostCollider {
    BodyId id;  // null if the slot is free
    TcCollider handle = 0;
    physics::Motion type = physics::Motion::fixed;
    Movement given;
    bool moved = false;  // since the mirror was last set
    TcBody sound = 0;
    physics::Wrench held;  // during the world's last step
    physics::Wrench mean;  // during the host's
};

/// A body before the world's last step, if that went past the host's time.
struct EarlierShape {
    Pose pose;
    std::vector<Vec3> positions;  // empty if there is nothing to interpolate
    std::vector<Vec3> normals;
};

struct HostSoftBody {
    TcSoftBody handle = 0;
    std::size_t vertex_count = 0;
    physics::soft::Parameters parameters;
    std::unique_ptr<BodyVoice> voice;  // null if it is silent
    EarlierShape earlier;
};

struct HostSoftWorld {
    HostSoftWorld(physics::soft::World soft_world, physics::World rigid_world, TcEngine* heard_through);

    // These two give a null id for a bad handle, and then leave a reason.
    [[nodiscard]] physics::soft::SoftId live_body(TcSoftBody handle) const;
    [[nodiscard]] BodyId live_collider(TcCollider handle) const;

    /// The share of the world's last step that the host has yet to reach.
    [[nodiscard]] float unreached() const { return static_cast<float>(ahead * ticks_per_second); }

    /// Tells the engine of a body's pose and springs, as of `seconds` into its tick.
    void follow(physics::soft::SoftId id, double seconds);

    physics::soft::World soft;
    physics::World mirror;
    TcEngine* engine;
    HandleTable<physics::soft::SoftId> body_handles;
    HandleTable<BodyId> collider_handles;
    std::vector<HostSoftBody> bodies;  // by slot, as are the colliders, up to the highest that has been used
    std::vector<HostCollider> colliders;
    std::size_t collider_count = 0;
    std::vector<TcSoftImpact> impacts;
    double ahead = 0;             // s, of the host's time
    std::vector<Vec3> positions;  // scratch, as is the next
    std::vector<Vec3> normals;
};

}  // namespace tetrachord::c_api

struct TcSoftWorld : tetrachord::c_api::HostSoftWorld {
    using HostSoftWorld::HostSoftWorld;
};
