#include "runtime/scene/components/water_parts.hpp"

#include "runtime/scene/components/water_system.hpp"
#include "runtime/scene/scene.hpp"

namespace tetrachord {

void WaterPart::stop(Scene& scene, Entity& entity) {
    scene.system<WaterSystem>().withdraw(entity);
}

double WaterPart::volume(const Entity& entity) const {
    return static_cast<double>(entity.figure.particles.size()) *
           std::pow(2.0 * entity.figure.particle_radius, 3);
}

Part::Remarks WaterPart::remarks(const Scene& /*scene*/, const Entity& entity) const {
    return {{"mass_kg", volume(entity) * entity.material.density},
            {"particles", entity.figure.particles.size()}};
}

Status BlockPart::start(Scene& scene, Entity& entity) {
    physics::water::Block block{.velocity = def_.velocity};
    if (def_.bounds)
        block.bounds = {entity.pose.position + def_.bounds->lower, entity.pose.position + def_.bounds->upper};
    if (def_.vessel) {
        const Entity* vessel = scene.find(def_.vessel);
        const std::optional<physics::BodyView> body =
            scene.world().view(vessel != nullptr ? vessel->body : BodyId{});
        if (!body || body->mass == 0) {
            return Error::of(
                "the water's vessel is not a rigid body that is in the scene",
                "Name one that is made before the water, and `preload` it if it is made in a callback");
        }
        if (!def_.bounds) block.bounds = body->bounds;
        block.admits = [view = *body](Vec3 point) {
            return physics::water::is_within(view, point, {0, -1, 0});
        };
    }
    if (def_.level) block.bounds.upper.y = std::min(block.bounds.upper.y, *def_.level);

    WaterSystem& system = scene.system<WaterSystem>();
    const bool has_room = block.bounds.upper.y > block.bounds.lower.y || !def_.level;
    const Result<std::size_t> count =
        has_room ? system.water().add(system.enrol(entity), block) : std::size_t{0};
    TETRACHORD_TRY(count);
    if (*count == 0 && def_.vessel) {
        return Error::of("there is no room for water inside '" + scene.find(def_.vessel)->name + "'",
                         "Use a hollow mesh that is open at the top, a higher level or a finer spacing");
    }
    entity.pose = entity.previous_pose = {(block.bounds.lower + block.bounds.upper) / 2.0F};
    return {};
}

bool BlockPart::after_step(Scene& scene, Entity& entity) {
    WaterSystem& system = scene.system<WaterSystem>();
    const WaterSystem::Summary& summary = system.summary(entity);
    if (summary.extent.empty()) return false;
    entity.pose.position = summary.position;
    def_.velocity = system.water().asleep() ? Vec3(0) : summary.velocity;
    extent_ = summary.extent;
    return true;
}

Status BlockPart::place(Scene& /*scene*/, Entity& /*entity*/) {
    return Error::of("water cannot be put somewhere by hand", "Remove it and make more");
}

Status TapPart::change(Scene& scene, const Entity& entity, const physics::water::Tap& tap) {
    physics::water::Tap placed = tap;
    placed.position = entity.previous_pose.position;
    placed.velocity = entity.pose.rotation * tap.velocity;
    placed.carried = (entity.pose.position - entity.previous_pose.position) / physics::tick_seconds;
    if (started_) TETRACHORD_TRY(scene.system<WaterSystem>().water().set_tap(entity.id.slot, placed));
    tap_ = tap;
    return {};
}

Status TapPart::start(Scene& scene, Entity& entity) {
    scene.system<WaterSystem>().enrol(entity);
    started_ = true;
    return change(scene, entity, tap_);
}

void TapPart::before_step(Scene& scene, Entity& entity) {
    if (seconds_left_) *seconds_left_ -= physics::tick_seconds;
    if (seconds_left_ && *seconds_left_ < -physics::tick_seconds / 2) {
        seconds_left_.reset();
        tap_.flow = 0;
    }
    // A tap that is carried too fast or too far gives nothing while it is.
    if (!change(scene, entity, tap_))
        static_cast<void>(scene.system<WaterSystem>().water().set_tap(entity.id.slot, {.flow = 0}));
}

bool TapPart::after_step(Scene& scene, Entity& entity) {
    extent_ = scene.system<WaterSystem>().summary(entity).extent;
    return true;
}

Status TapPart::set_velocity(Scene& scene, Entity& entity, const physics::Velocity& velocity) {
    physics::water::Tap tap = tap_;
    tap.velocity = velocity.linear;
    return change(scene, entity, tap);
}

Status TapPart::set_flow(Scene& scene, const Entity& entity, float flow) {
    physics::water::Tap tap = tap_;
    tap.flow = flow;
    return change(scene, entity, tap);
}

}  // namespace tetrachord
