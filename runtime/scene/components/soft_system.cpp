#include "runtime/scene/components/soft_system.hpp"

#include "runtime/scene/components/soft_part.hpp"
#include "runtime/scene/scene.hpp"
#include "runtime/sound/engine.hpp"

namespace tetrachord {

namespace soft = physics::soft;

SoftSystem::SoftSystem(Scene& scene) : scene_(scene), world_(*soft::World::create()) {}

Entity* SoftSystem::entity(soft::SoftId id) const {
    return id && id.slot < owners_.size() ? scene_.find(owners_[id.slot]) : nullptr;
}

void SoftSystem::adopt(soft::SoftId id, EntityId entity) {
    owners_.resize(std::max<std::size_t>(owners_.size(), id.slot + 1));
    owners_[id.slot] = entity;
}

Frame SoftSystem::frame_at(float time) const {
    return time > 0 ? scene_.heard_at(tick_start_ +
                                      std::lround(time * 1.0 * scene_.world().settings().sample_rate))
                    : scene_.clock();
}

void SoftSystem::splash(soft::SoftId id, Vec3 impulse, Vec3 point, float speed) {
    sound(id, world_.node_force(id, impulse, point, speed));
}

void SoftSystem::sound(soft::SoftId id, NodeForce force, float time) {
    const Entity* struck = entity(id);
    if (struck == nullptr || !struck->voice || !(force.energy > 0)) return;
    force.start = frame_at(time);
    scene_.engine().post(struck->voice_id(), force);
}

void SoftSystem::await(Scene& scene) {
    workshop_.wait();
    awaited_at_ = scene.time();
}

bool SoftSystem::may_wait() const {
    return scene_.time() - awaited_at_ <
           1.5 * physics::tick_seconds;  // callbacks come before the tick's own wait
}

void SoftSystem::trace(soft::SoftId id, Index spring) {
    traced_ = id;
    ++traces_begun_;
    samples_.clear();
    world_.trace(id, spring);
}

void SoftSystem::before_step(Scene& scene) {
    tick_start_ = scene.world().now();
    soft::Settings settings = world_.settings();
    if (settings.gravity != scene.tuning.gravity || settings.sleeping != scene.world().settings().sleeping) {
        settings.gravity = scene.tuning.gravity;
        settings.sleeping = scene.world().settings().sleeping;
        std::ignore = world_.configure(settings);  // the rigid world has accepted the same
    }
    world_.begin_step(scene.world());
    scene.tally.collision_ms += world_.counts().collision_ms;
    scene.tally.oscillation_ms += world_.counts().motion_ms;
    scene.tally.resets += world_.counts().resets;
}

/// For the other side's sake: a soft body is there a mute one, whose material softens the impact.
VoiceTouch SoftSystem::voiced(const soft::SoftImpact::Side& side) const {
    Entity* owner = entity(side.soft);
    return owner != nullptr
               ? std::bit_cast<VoiceTouch>(scene_.part(*owner).voiced(scene_, *owner, side.touch))
               : scene_.voice_touch(side.touch);
}

void SoftSystem::post_impact(const soft::SoftImpact& impact) {
    const Entity* a = entity(impact.a.soft);
    const Entity* b = impact.b.soft ? entity(impact.b.soft) : scene_.owner(impact.b.touch.body);
    if (a == nullptr || b == nullptr) return;
    scene_.record({scene_.time() + impact.time, a->id, b->id, impact.point, impact.impulse, impact.speed});
    sound(impact.a.soft, impact.a.force, impact.time);
    if (impact.b.soft) return sound(impact.b.soft, impact.b.force, impact.time);
    scene_.engine().post(VoiceImpact{frame_at(impact.time), voiced(impact.a), voiced(impact.b),
                                     impact.impulse, impact.speed, impact.restitution});
}

void SoftSystem::after_step(Scene& scene) {
    world_.end_step(scene.world());
    for (const soft::SoftImpact& impact : world_.impacts()) post_impact(impact);
    for (const soft::SoftContact& load : world_.contacts()) {
        const VoiceTouch own =
            voiced({.soft = load.soft, .touch = {.push_local = {0, 1, 0}, .curvature = 0}});
        scene.engine().post(VoiceContact{scene.clock(), own, scene.voice_touch(load.rigid), load.force,
                                         load.slip_speed, 0, load.slip_speed});
        sound(load.soft, load.scrape);
    }
    for (const soft::Rub& rub : world_.rubs()) sound(rub.soft, rub.scrape);
    samples_.clear();
    for (const soft::Sample& sample : world_.samples(traced_)) samples_.emplace_back(scene.time(), sample);
}

}  // namespace tetrachord
