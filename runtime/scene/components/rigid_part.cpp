#include "runtime/scene/components/rigid_part.hpp"

#include "runtime/scene/scene.hpp"
#include "runtime/sound/engine.hpp"

namespace tetrachord {
namespace {

// The hand that holds a body is a critically damped spring, as stiff as a force that lasts a tick allows.
constexpr float grip_rate = 18;               // rad/s
constexpr float max_grip_acceleration = 150;  // m/s^2, so that a body pulled against a wall is not crushed in
constexpr float grip_spin_kept = 0.8F;        // in each tick

physics::Motion motion_of(const RigidDef& def, bool fixed) {
    if (!fixed) return physics::Motion::dynamic;
    const bool driven = def.velocity.linear != Vec3(0) || def.velocity.angular != Vec3(0);
    return def.guided || driven ? physics::Motion::kinematic : physics::Motion::fixed;
}

bool has_wall(const Entity& entity) {
    return entity.asset && !entity.asset->wall.empty();
}

Pose advanced(const Pose& pose, const physics::Velocity& velocity, float seconds) {
    const float spin = length(velocity.angular);
    const Quat turn = spin > 0 ? angleAxis(spin * seconds, velocity.angular / spin) : no_rotation;
    return {pose.position + velocity.linear * seconds, normalize(turn * pose.rotation)};
}

}  // namespace

physics::Finish SurfaceDef::finish(const Material& material) const {
    return {friction.value_or(material.friction), restitution.value_or(material.restitution),
            rolling_resistance.value_or(material.rolling_resistance)};
}

std::optional<physics::Resilience> SurfaceDef::resilience(const Entity& entity) const {
    if (restitution || !entity.material.contact_loss) return {};
    return physics::Resilience{entity.material, entity.asset};
}

Result<sound::BodyDef> SurfaceDef::voice(Scene& scene, const Entity& entity) const {
    sound::BodyDef def{scene.voice_def(entity), nullptr, entity.material, entity.fixed, roughness};
    if (silent) return def;
    const Result<std::shared_ptr<const sound::Model>> model = scene.model(entity.asset);
    TETRACHORD_TRY(model);
    def.model = *model;
    return def;
}

RigidPart::RigidPart(RigidDef def, bool fixed) : def_(std::move(def)), motion_(motion_of(def_, fixed)) {}

bool RigidPart::carried() const {
    return motion_ != physics::Motion::dynamic;
}

physics::Shape RigidPart::shape(const Entity& entity) const {
    if (!def_.primitive || !def_.primitive->regular() || has_wall(entity)) return physics::Mesh{entity.asset};
    const Vec3 sides = def_.primitive->sides;
    const float radius = sides.x / 2;
    if (def_.particle) return physics::Particle{radius};
    if (def_.primitive->form == Primitive::Form::sphere) return physics::Sphere{radius};
    if (def_.primitive->form == Primitive::Form::cylinder) return physics::Cylinder{radius, sides.y};
    if (def_.primitive->form == Primitive::Form::capsule) return physics::Capsule{radius, sides.y};
    return physics::Box{sides};
}

Status RigidPart::start(Scene& scene, Entity& entity) {
    TETRACHORD_TRY(scene.add_body(entity, {.shape = shape(entity),
                                           .motion = motion_,
                                           .pose = entity.pose,
                                           .velocity = carried() ? physics::Velocity{} : def_.velocity,
                                           .density = static_cast<float>(entity.material.density),
                                           .finish = def_.surface.finish(entity.material),
                                           .at_rest = def_.at_rest,
                                           .resilience = def_.surface.resilience(entity)}));
    for (const auto& [impulse, point] : std::exchange(early_pushes_, {})) {
        TETRACHORD_TRY(push(scene, entity, impulse, point));
    }
    if (!carried() && !def_.at_rest) wind_back(scene, entity);
    const Result<sound::BodyDef> voice = def_.surface.voice(scene, entity);
    TETRACHORD_TRY(voice);
    return scene.adopt_voice(entity, scene.engine().add(*voice));
}

/// A body that is born within a tick starts that much earlier on its flight, if nothing is in the way there.
/// Otherwise bodies dropped from one height would all land in step with the tick, and buzz.
void RigidPart::wind_back(Scene& scene, Entity& entity) const {
    const auto early = static_cast<float>(entity.birth - scene.time());
    if (early < 1e-6F) return;
    physics::World& world = scene.world();
    physics::Velocity velocity = world.velocity(entity.body);
    Pose pose = advanced(entity.pose, velocity, -early);
    pose.position += scene.tuning.gravity * (early * early / 2);
    velocity.linear -= scene.tuning.gravity * early;

    const Extent own = extent(scene, entity);
    const Vec3 shift = pose.position - entity.pose.position;
    std::vector<BodyId> near;
    world.overlapping({own.lower + min(shift, Vec3(0)), own.upper + max(shift, Vec3(0))}, near);
    std::erase(near, entity.body);
    if (!near.empty() || !world.set_pose(entity.body, pose) || !world.set_velocity(entity.body, velocity))
        return;
    entity.pose = entity.previous_pose = pose;
}

void RigidPart::before_step(Scene& scene, Entity& entity) {
    physics::World& world = scene.world();
    if (motion_ == physics::Motion::kinematic) {
        if (def_.velocity.linear != Vec3(0) || def_.velocity.angular != Vec3(0)) {
            entity.local = advanced(entity.local, def_.velocity, physics::tick_seconds);
            entity.pose = scene.carried_pose(entity);
        }
        if (entity.pose != entity.previous_pose && !world.move_to(entity.body, entity.pose)) {
            entity.pose = entity.previous_pose;  // at the edge of the world
        }
    } else if (force != Vec3(0) && !world.apply_force(entity.body, force)) {
        force = Vec3(0);
    }
}

bool RigidPart::after_step(Scene& scene, Entity& entity) {
    if (!carried()) entity.pose = scene.world().pose(entity.body);
    return true;
}

Extent RigidPart::extent(const Scene& scene, const Entity& entity) const {
    const std::optional<physics::BodyView> view = scene.world().view(entity.body);
    return view ? Extent{view->bounds.lower, view->bounds.upper} : Extent{};
}

Status RigidPart::place(Scene& scene, Entity& entity) {
    return entity.body ? scene.world().set_pose(entity.body, entity.pose) : Status{};
}

physics::Velocity RigidPart::velocity(const Scene& scene, const Entity& entity) const {
    if (!entity.body) return def_.velocity;
    if (!carried()) return scene.world().velocity(entity.body);
    return {(entity.pose.position - entity.previous_pose.position) / physics::tick_seconds,
            def_.velocity.angular};
}

Status RigidPart::set_velocity(Scene& scene, Entity& entity, const physics::Velocity& velocity) {
    if (motion_ == physics::Motion::fixed) {
        return Error::of("'" + entity.name + "' is fixed",
                         "Give it a velocity or a `move` function when it is made");
    }
    def_.velocity = velocity;
    return entity.body && !carried() ? scene.world().set_velocity(entity.body, velocity) : Status{};
}

Status RigidPart::push(Scene& scene, Entity& entity, Vec3 impulse, Vec3 point) {
    if (carried()) return unmoving();
    if (entity.body) return scene.world().apply_impulse(entity.body, impulse, point);
    early_pushes_.emplace_back(impulse, point);
    return {};
}

void RigidPart::pull(Scene& scene, Entity& entity, Vec3 point_local, Vec3 target) {
    physics::World& world = scene.world();
    const std::optional<physics::BodyView> body = world.view(entity.body);
    if (!body) return;
    Vec3 acceleration = square(grip_rate) * (target - body->pose.to_world(point_local)) -
                        2 * grip_rate * body->velocity.linear;
    acceleration *= max_grip_acceleration / std::max(length(acceleration), max_grip_acceleration);
    if (!world.apply_force(entity.body, body->mass * (acceleration - scene.tuning.gravity)) ||
        !world.set_velocity(entity.body, {body->velocity.linear, body->velocity.angular * grip_spin_kept})) {
        scene.let_go();
    }
}

double RigidPart::volume(const Entity& entity) const {
    return def_.primitive && !has_wall(entity) ? def_.primitive->volume() : Part::volume(entity);
}

}  // namespace tetrachord
