#include <btBulletDynamicsCommon.h>

#include <algorithm>
#include <cmath>

#include "tests/bench/physics/contenders.hpp"

namespace tetrachord::bench {
namespace {

using BulletShape = std::unique_ptr<btCollisionShape>;

btVector3 to_bullet(Vec3 v) {
    return btVector3(v.x, v.y, v.z) * peer_units_per_metre;
}

BulletShape bullet_shape(const physics::Shape& shape) {
    if (const auto* sphere = std::get_if<physics::Sphere>(&shape))
        return std::make_unique<btSphereShape>(peer_units_per_metre * sphere->radius);
    if (const auto* capsule = std::get_if<physics::Capsule>(&shape)) {
        return std::make_unique<btCapsuleShape>(
            peer_units_per_metre * capsule->radius,
            peer_units_per_metre * (capsule->length - 2 * capsule->radius));
    }
    if (const auto* box = std::get_if<physics::Box>(&shape))
        return std::make_unique<btBoxShape>(to_bullet(box->size / 2.0F));
    if (const auto* cylinder = std::get_if<physics::Cylinder>(&shape)) {
        return std::make_unique<btCylinderShape>(
            to_bullet({cylinder->radius, cylinder->length / 2, cylinder->radius}));
    }
    return std::make_unique<btStaticPlaneShape>(btVector3(0, 1, 0), 0);
}

struct DeepestBulletPoint final : btCollisionWorld::ContactResultCallback {
    btScalar addSingleResult(btManifoldPoint& point, const btCollisionObjectWrapper* /*a*/, int /*part_a*/,
                             int /*index_a*/, const btCollisionObjectWrapper* /*b*/, int /*part_b*/,
                             int /*index_b*/) override {
        depth = std::max(depth, -point.getDistance());
        return 0;
    }

    float depth = 0;
};

class BulletWorld final : public Contender {
public:
    explicit BulletWorld(const std::vector<physics::BodyDef>& defs) {
        world_.setGravity(to_bullet(settings_.gravity));
        for (const physics::BodyDef& def : defs) add(def, dynamic_mass(def));
    }

    void tick() override {
        for (int i = 0; i < settings_.sub_steps; ++i)
            world_.stepSimulation(physics::tick_seconds / settings_.sub_steps, 0);
    }

    float deepest_overlap() override {
        DeepestBulletPoint deepest;
        for (const auto& body : bodies_) {
            if (!body->isStaticObject()) world_.contactTest(body.get(), deepest);
        }
        return deepest.depth / peer_units_per_metre;
    }

private:
    void add(const physics::BodyDef& def, float mass) {
        btCollisionShape& shape = *shapes_.emplace_back(bullet_shape(def.shape));
        btVector3 inertia(0, 0, 0);
        if (mass > 0) shape.calculateLocalInertia(mass, inertia);
        btRigidBody& body =
            *bodies_.emplace_back(std::make_unique<btRigidBody>(mass, nullptr, &shape, inertia));
        const Quat turn = def.pose.rotation;
        body.setCenterOfMassTransform(
            btTransform({turn.x, turn.y, turn.z, turn.w}, to_bullet(def.pose.position)));
        // Bullet multiplies the two sides' values, where we take the geometric mean.
        body.setFriction(std::sqrt(def.finish.friction));
        body.setRestitution(std::sqrt(def.finish.restitution));
        if (mass > 0) body.setActivationState(DISABLE_DEACTIVATION);
        world_.addRigidBody(&body);
    }

    physics::WorldSettings settings_;
    std::vector<BulletShape> shapes_;
    std::vector<std::unique_ptr<btRigidBody>> bodies_;
    btDefaultCollisionConfiguration configuration_;
    btCollisionDispatcher dispatcher_{&configuration_};
    btDbvtBroadphase broad_phase_;
    btSequentialImpulseConstraintSolver solver_;
    btDiscreteDynamicsWorld world_{&dispatcher_, &broad_phase_, &solver_, &configuration_};
};

}  // namespace

std::unique_ptr<Contender> make_bullet_world(const std::vector<physics::BodyDef>& defs) {
    return std::make_unique<BulletWorld>(defs);
}

}  // namespace tetrachord::bench
