#include "runtime/scene/event_router.hpp"

#include <algorithm>

#include "runtime/scene/scene.hpp"
#include "runtime/sound/engine.hpp"
#include "runtime/sound/model.hpp"

namespace tetrachord {

void EventRouter::set_clock(Frame start, int slowness) {
    assert(slowness >= 1);
    clock_ = start;
    slowness_ = slowness;
    physics_clock_ = scene_.world().now();
}

Frame EventRouter::heard_at(Frame physics_frame) const {
    return clock_ + (physics_frame - physics_clock_) * slowness_;
}

void EventRouter::begin_tick() {
    physics_clock_ = scene_.world().now();
    impacts_.clear();
}

void EventRouter::post_impacts() {
    const double rate = scene_.world().settings().sample_rate;
    for (Impact impact : scene_.world().impacts()) {
        const Entity* a = owner(impact.a.body);
        const Entity* b = owner(impact.b.body);
        if (a == nullptr || b == nullptr) continue;
        // The side that moved less shows better where the two met.
        const auto travel = [](const Entity* side) {
            return distance(side->pose.position, side->previous_pose.position);
        };
        const Vec3 point = travel(a) < travel(b) ? a->pose.to_world(impact.a.point_local)
                                                 : b->pose.to_world(impact.b.point_local);
        record({static_cast<double>(impact.start) / rate, a->id, b->id, point, impact.impulse, impact.speed});

        impact.start = heard_at(impact.start);
        impact.rebound_seconds *= static_cast<float>(slowness_);
        const VoiceTouch on_a = voice_touch(impact.a);  // in turn, since a part may move a voice to the point
        engine_.post(between(impact, on_a, voice_touch(impact.b)));
    }
    std::ranges::stable_sort(impacts_, {}, &EntityImpact::time);
}

void EventRouter::post_contacts() {
    for (Contact contact : scene_.world().contacts()) {
        contact.start = clock_;
        for (float* speed : {&contact.slip_speed, &contact.travel_speed_a, &contact.travel_speed_b}) {
            *speed /= static_cast<float>(slowness_);
        }
        const VoiceTouch on_a = voice_touch(contact.a);
        engine_.post(between(contact, on_a, voice_touch(contact.b)));
    }
}

void EventRouter::record(EntityImpact impact) {
    const Entity* a = scene_.find(impact.a);
    const Entity* b = scene_.find(impact.b);
    if (a == nullptr || b == nullptr) return;
    if (a->kind == EntityKind::ground) {
        std::swap(a, b);
        std::swap(impact.a, impact.b);
    }
    impact.name_a = a->name;
    impact.name_b = b->name;
    impacts_.push_back(std::move(impact));
}

Status EventRouter::add_body(Entity& entity, const physics::BodyDef& def) {
    const Result<BodyId> body = scene_.world().add(def);
    TETRACHORD_TRY(body);
    entity.body = *body;
    owners_.resize(std::max<std::size_t>(owners_.size(), body->slot + 1));
    owners_[body->slot] = entity.id;
    return {};
}

Entity* EventRouter::owner(BodyId body) {
    Entity* entity = scene_.find(owner_id(body));
    return entity != nullptr && entity->body == body ? entity : nullptr;
}

Touch EventRouter::voiced(const Touch& touch) {
    if (Entity* entity = owner(touch.body)) return scene_.part(*entity).voiced(scene_, *entity, touch);
    Touch mute = touch;
    mute.body = {};
    return mute;
}

sound::VoiceDef EventRouter::voice_def(const Entity& entity) const {
    return {entity.pose, entity.controls, tap_};
}

Status EventRouter::adopt_voice(Entity& entity, const Result<VoiceId>& voice) {
    TETRACHORD_TRY(voice);
    if (!entity.voice) entity.voice = voice->packed();
    if (tap_ != sound::Tap::none) stems_.push_back({entity.name, voice->packed()});
    return {};
}

void EventRouter::set_loading(Entity& entity, const sound::Controls& factors) {
    entity.loading = factors;
    sound::Controls heard = entity.controls;
    heard.gain *= factors.gain;
    heard.pitch = std::max(heard.pitch * factors.pitch, 1.0F / 64);
    heard.decay = std::max(heard.decay * factors.decay, 0.001F);
    if (entity.voice) engine_.set_controls(entity.voice_id(), heard, clock_);
}

Result<std::shared_ptr<const sound::Model>> EventRouter::model(const std::shared_ptr<const Asset>& asset) {
    if (const auto known = models_.find(asset.get()); known != models_.end()) return known->second;
    Result<std::shared_ptr<const sound::Model>> made = sound::Model::create(asset);
    if (made) models_.emplace(asset.get(), *made);
    return made;
}

}  // namespace tetrachord
