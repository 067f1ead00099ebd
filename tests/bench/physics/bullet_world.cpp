#include "tests/bench/physics/bullet_world.hpp"

#include <btBulletDynamicsCommon.h>

#include <cmath>

namespace tetrachord::bench {
namespace {

using BulletShape = std::unique_ptr<btCollisionShape>;

// Bullet's margins and contact thresholds suit bodies of about a metre, and the heap's are a tenth of that.
// Scaling gravity with the lengths leaves the motion, and its timing, the same.
constexpr float units_per_metre = 10;

btVector3 to_bullet(Vec3 v) {
    return btVector3(v.x, v.y, v.z) * units_per_metre;
}

BulletShape bullet_shape(const physics::Shape& shape) {
    if (const auto* sphere = std::get_if<physics::Sphere>(&shape))
        return std::make_unique<btSphereShape>(units_per_metre * sphere->radius);
    if (const auto* capsule = std::get_if<physics::Capsule>(&shape)) {
        return std::make_unique<btCapsuleShape>(units_per_metre * capsule->radius,
                                                units_per_metre * (capsule->length - 2 * capsule->radius));
    }
    if (const auto* box = std::get_if<physics::Box>(&shape))
        return std::make_unique<btBoxShape>(to_bullet(box->size / 2.0F));
    if (const auto* cylinder = std::get_if<physics::Cylinder>(&shape)) {
        return std::make_unique<btCylinderShape>(
            to_bullet({cylinder->radius, cylinder->length / 2, cylinder->radius}));
    }
    return std::make_unique<btStaticPlaneShape>(btVector3(0, 1, 0), 0);
}

struct BulletScene {
    std::vector<BulletShape> shapes;
    std::vector<std::unique_ptr<btRigidBody>> bodies;
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broad_phase;
    btSequentialImpulseConstraintSolver solver;
    btDiscreteDynamicsWorld world{&dispatcher, &broad_phase, &solver, &configuration};

    void add(const physics::BodyDef& def, float mass) {
        btCollisionShape& shape = *shapes.emplace_back(bullet_shape(def.shape));
        btVector3 inertia(0, 0, 0);
        if (mass > 0) shape.calculateLocalInertia(mass, inertia);
        btRigidBody& body =
            *bodies.emplace_back(std::make_unique<btRigidBody>(mass, nullptr, &shape, inertia));
        const Quat turn = def.pose.rotation;
        body.setCenterOfMassTransform(
            btTransform({turn.x, turn.y, turn.z, turn.w}, to_bullet(def.pose.position)));
        // Bullet multiplies the two sides' values, where we take the geometric mean.
        body.setFriction(std::sqrt(def.finish.friction));
        body.setRestitution(std::sqrt(def.finish.restitution));
        if (mass > 0) body.setActivationState(DISABLE_DEACTIVATION);
        world.addRigidBody(&body);
    }
};

}  // namespace

std::function<void()> bullet_ticker(const std::vector<physics::BodyDef>& defs, int sub_steps) {
    auto scene = std::make_shared<BulletScene>();
    physics::World scales = *physics::World::create();
    scene->world.setGravity(to_bullet(scales.settings().gravity));
    for (const physics::BodyDef& def : defs) {
        scene->add(def, def.motion == physics::Motion::dynamic ? scales.view(*scales.add(def))->mass : 0);
    }
    return [scene, sub_steps] {
        for (int i = 0; i < sub_steps; ++i) scene->world.stepSimulation(physics::tick_seconds / sub_steps, 0);
    };
}

}  // namespace tetrachord::bench
