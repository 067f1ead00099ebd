#include "tests/bench/soft/jolt_soft_body.hpp"

// clang-format off: it brings Jolt.h, which must be the first.
#include "tests/bench/jolt.hpp"
// clang-format on
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/Shape/PlaneShape.h>
#include <Jolt/Physics/SoftBody/SoftBodyCreationSettings.h>
#include <Jolt/Physics/SoftBody/SoftBodyMotionProperties.h>

#include <algorithm>
#include <cmath>

namespace tetrachord::bench {
namespace {

JPH::Ref<JPH::SoftBodySharedSettings> jolt_lattice(const SoftNetwork& network) {
    JPH::Ref lattice = new JPH::SoftBodySharedSettings;
    for (std::size_t i = 0; i < network.positions.size(); ++i) {
        const Vec3 at = network.positions[i];
        lattice->mVertices.emplace_back(JPH::Float3(at.x, at.y, at.z), JPH::Float3(0, 0, 0),
                                        1 / network.masses[i]);
    }
    for (const SoftNetwork::Spring& spring : network.springs)
        lattice->mEdgeConstraints.emplace_back(spring.ends[0], spring.ends[1], 1 / spring.stiffness);
    for (const auto& [nodes, modulus] : network.cells) {
        if (modulus <= 0) continue;
        const auto edge = [&, from = nodes[0]](Index to) {
            return network.positions[to] - network.positions[from];
        };
        // Jolt constrains six times the volume.
        const float six_volumes = std::abs(dot(cross(edge(nodes[1]), edge(nodes[2])), edge(nodes[3])));
        lattice->mVolumeConstraints.emplace_back(nodes[0], nodes[1], nodes[2], nodes[3],
                                                 6 * six_volumes / modulus);
    }
    lattice->CalculateEdgeLengths();
    lattice->CalculateVolumeConstraintVolumes();
    lattice->Optimize();
    return lattice;
}

}  // namespace

struct JoltSoftBody::State {
    JoltSystem system;
    const JPH::Body* body = nullptr;
};

JoltSoftBody::JoltSoftBody(const SoftNetwork& network, float height, int sub_steps)
    : state_(std::make_unique<State>()) {
    JPH::BodyInterface& bodies = state_->system->GetBodyInterface();
    bodies.CreateAndAddBody({new JPH::PlaneShape(JPH::Plane(JPH::Vec3::sAxisY(), 0)), JPH::RVec3::sZero(),
                             JPH::Quat::sIdentity(), JPH::EMotionType::Static, JoltSystem::fixed_layer},
                            JPH::EActivation::DontActivate);
    JPH::SoftBodyCreationSettings made(jolt_lattice(network), {0, height, 0}, JPH::Quat::sIdentity(),
                                       JoltSystem::moving_layer);
    made.mNumIterations = sub_steps;  // each is a sub-step
    made.mAllowSleeping = false;
    state_->body = bodies.CreateSoftBody(made);
    bodies.AddBody(state_->body->GetID(), JPH::EActivation::Activate);
}

JoltSoftBody::~JoltSoftBody() = default;

void JoltSoftBody::tick() {
    state_->system.tick(1);
}

float JoltSoftBody::lowest() const {
    const auto& motion =
        static_cast<const JPH::SoftBodyMotionProperties&>(*state_->body->GetMotionProperties());
    float least = physics::max_distance;
    for (const JPH::SoftBodyVertex& node : motion.GetVertices())
        least = std::min(least, node.mPosition.GetY());
    return state_->body->GetPosition().GetY() + least;
}

}  // namespace tetrachord::bench
