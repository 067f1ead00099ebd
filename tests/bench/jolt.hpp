// A Jolt system on one thread, with the two layers that its manual advises: what moves, and what does not.
#pragma once

// clang-format off: Jolt.h must be the first.
#include <Jolt/Jolt.h>
// clang-format on
#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/BroadPhase/ObjectVsBroadPhaseLayerFilterTable.h>
#include <Jolt/Physics/Collision/ObjectLayerPairFilterTable.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include <optional>
#include <stdexcept>

#include "runtime/physics/world.hpp"

namespace tetrachord::bench {

/// Registers Jolt's allocator and types, once.
struct JoltLibrary {
    JoltLibrary() {
        if (JPH::Factory::sInstance != nullptr) return;
        JPH::RegisterDefaultAllocator();
        JPH::Factory::sInstance = new JPH::Factory;
        JPH::RegisterTypes();
    }
};

class JoltSystem : JoltLibrary {
public:
    static constexpr JPH::ObjectLayer fixed_layer = 0;
    static constexpr JPH::ObjectLayer moving_layer = 1;

    JoltSystem() {
        constexpr unsigned most_bodies = 1024;
        constexpr unsigned most_pairs = 16384;
        pairs_.EnableCollision(moving_layer, fixed_layer);
        pairs_.EnableCollision(moving_layer, moving_layer);
        for (const JPH::ObjectLayer layer : {fixed_layer, moving_layer})
            trees_.MapObjectToBroadPhaseLayer(layer, JPH::BroadPhaseLayer(layer));
        system_.Init(most_bodies, 0, most_pairs, most_pairs, trees_, filter_.emplace(trees_, 2, pairs_, 2),
                     pairs_);
    }

    JPH::PhysicsSystem* operator->() { return &system_; }

    void tick(int sub_steps) {
        if (system_.Update(physics::tick_seconds, sub_steps, &scratch_, &jobs_) !=
            JPH::EPhysicsUpdateError::None)
            throw std::runtime_error("Jolt ran out of room for contacts");
    }

private:
    JPH::TempAllocatorImpl scratch_{64 << 20};
    JPH::JobSystemSingleThreaded jobs_{JPH::cMaxPhysicsJobs};
    JPH::ObjectLayerPairFilterTable pairs_{2};
    JPH::BroadPhaseLayerInterfaceTable trees_{2, 2};
    std::optional<JPH::ObjectVsBroadPhaseLayerFilterTable> filter_;
    JPH::PhysicsSystem system_;
};

}  // namespace tetrachord::bench
