// clang-format off: it brings Jolt.h, which must be the first.
#include "tests/bench/jolt.hpp"
// clang-format on
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/CollideShape.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/CylinderShape.h>
#include <Jolt/Physics/Collision/Shape/PlaneShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>

#include <algorithm>

#include "tests/bench/physics/contenders.hpp"

namespace tetrachord::bench {
namespace {

JPH::Vec3 to_jolt(Vec3 v) {
    return JPH::Vec3(v.x, v.y, v.z) * peer_units_per_metre;
}

JPH::Ref<JPH::Shape> jolt_shape(const physics::Shape& shape) {
    constexpr float scale = peer_units_per_metre;
    if (const auto* sphere = std::get_if<physics::Sphere>(&shape))
        return new JPH::SphereShape(scale * sphere->radius);
    if (const auto* capsule = std::get_if<physics::Capsule>(&shape))
        return new JPH::CapsuleShape(scale * (capsule->length / 2 - capsule->radius),
                                     scale * capsule->radius);
    if (const auto* box = std::get_if<physics::Box>(&shape))
        return new JPH::BoxShape(to_jolt(box->size / 2.0F));
    if (const auto* cylinder = std::get_if<physics::Cylinder>(&shape))
        return new JPH::CylinderShape(scale * cylinder->length / 2, scale * cylinder->radius);
    return new JPH::PlaneShape(JPH::Plane(JPH::Vec3::sAxisY(), 0));
}

class JoltWorld final : public Contender {
public:
    explicit JoltWorld(const std::vector<physics::BodyDef>& defs) {
        system_->SetGravity(to_jolt(settings_.gravity));
        // With one thread, there is nobody to share a large island with.
        JPH::PhysicsSettings solver;
        solver.mUseLargeIslandSplitter = false;
        system_->SetPhysicsSettings(solver);
        for (const physics::BodyDef& def : defs) add(def, dynamic_mass(def));
        system_->OptimizeBroadPhase();
    }

    void tick() override { system_.tick(settings_.sub_steps); }

    float deepest_overlap() override {
        float deepest = 0;
        for (const JPH::Body* body : moving_) {
            JPH::ClosestHitCollisionCollector<JPH::CollideShapeCollector> found;
            system_->GetNarrowPhaseQuery().CollideShape(
                body->GetShape(), JPH::Vec3::sOne(), body->GetCenterOfMassTransform(), {},
                body->GetPosition(), found, {}, {}, JPH::IgnoreSingleBodyFilter(body->GetID()));
            if (found.HadHit()) deepest = std::max(deepest, found.mHit.mPenetrationDepth);
        }
        return deepest / peer_units_per_metre;
    }

private:
    void add(const physics::BodyDef& def, float mass) {
        const Quat turn = def.pose.rotation;
        const bool moves = mass > 0;
        JPH::BodyCreationSettings made(jolt_shape(def.shape), to_jolt(def.pose.position),
                                       JPH::Quat(turn.x, turn.y, turn.z, turn.w),
                                       moves ? JPH::EMotionType::Dynamic : JPH::EMotionType::Static,
                                       moves ? JoltSystem::moving_layer : JoltSystem::fixed_layer);
        made.mOverrideMassProperties = JPH::EOverrideMassProperties::CalculateInertia;
        made.mMassPropertiesOverride.mMass = mass;
        made.mFriction = def.finish.friction;
        made.mRestitution = def.finish.restitution;
        made.mAllowSleeping = false;
        const JPH::Body* body = system_->GetBodyInterface().CreateBody(made);
        system_->GetBodyInterface().AddBody(body->GetID(), JPH::EActivation::Activate);
        if (moves) moving_.push_back(body);
    }

    physics::WorldSettings settings_;
    JoltSystem system_;
    std::vector<const JPH::Body*> moving_;
};

}  // namespace

std::unique_ptr<Contender> make_jolt_world(const std::vector<physics::BodyDef>& defs) {
    return std::make_unique<JoltWorld>(defs);
}

}  // namespace tetrachord::bench
