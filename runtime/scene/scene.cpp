#include "runtime/scene/scene.hpp"

#include <algorithm>
#include <ranges>

#include "runtime/base/stopwatch.hpp"
#include "runtime/sound/engine.hpp"
#include "runtime/sound/model.hpp"

namespace tetrachord {

Scene::Scene(sound::Engine& engine, AssetCache& cache, sound::Tap tap)
    : engine_(engine),
      cache_(cache),
      tap_(tap),
      world_(*physics::World::create({.sample_rate = engine.settings().sample_rate})) {
    camera_.aim({0, 0.5F, 1}, Vec3(0));
}

Scene::~Scene() {
    for (const EntityId id : std::views::reverse(entities_)) {
        Node& each = node(id);
        if (each.started) each.part->stop(*this, each.entity);
        if (each.entity.voice) engine_.remove(each.entity.voice_id(), clock_);
    }
}

Status Scene::configure(physics::WorldSettings settings) {
    if (admitted_) {
        return Error::of("the physics cannot be set up once the scene is running",
                         "Move this out of the callback, to the top of the script");
    }
    settings.sample_rate = engine_.settings().sample_rate;
    Result<physics::World> world = physics::World::create(settings);
    TETRACHORD_TRY(world);
    world_ = *std::move(world);
    return {};
}

void Scene::set_clock(Frame start, int slowness) {
    clock_ = start;
    slowness_ = slowness;
    physics_clock_ = world_.now();
}

Frame Scene::heard_at(Frame physics_frame) const {
    return clock_ + (physics_frame - physics_clock_) * slowness_;
}

void Scene::step() {
    physics_clock_ = world_.now();
    blows_.clear();
    tally.collision_ms = tally.oscillation_ms = 0;
    if (tuning.gravity != world_.settings().gravity && !world_.set_gravity(tuning.gravity)) {
        tuning.gravity = world_.settings().gravity;
    }
    post_listener();
    prepare_parts();
    for (const auto& [type, system] : systems_) system->before_step(*this);

    const Stopwatch stopwatch;
    world_.step();
    tally.collision_ms += stopwatch.milliseconds();
    tally.resets += world_.counts().resets;

    for (const auto& [type, system] : systems_) system->after_step(*this);
    update_parts();
    post_impacts();
    post_contacts();
    std::ranges::stable_sort(blows_, {}, &Blow::time);
    update_bounds();
    ++ticks_;
}

void Scene::hold(bool sustain) {
    post_listener();
    if (sustain) post_contacts();
}

void Scene::prepare_parts() {
    for (const EntityId id : entities_) {
        Node& each = node(id);
        each.entity.previous_pose = each.entity.pose;
        if (each.part->carried()) each.entity.pose = carried_pose(each.entity);
        if (each.started) each.part->before_step(*this, each.entity);
    }
    if (Entity* held = find(grip_.entity)) part(*held).pull(*this, *held, grip_.point_local, grip_.target);
}

void Scene::update_parts() {
    std::vector<EntityId> ended;
    for (const EntityId id : entities_) {
        Node& each = node(id);
        Entity& entity = each.entity;
        if (entity.parent && each.part->carried()) entity.pose = carried_pose(entity);
        if (each.started && !each.part->after_step(*this, entity)) ended.push_back(id);
        if (entity.voice && entity.pose != entity.previous_pose)
            engine_.set_pose(entity.voice_id(), entity.pose, clock_);
    }
    for (const EntityId id : ended) remove(id);
}

void Scene::post_listener() {
    const Pose listener = listener_.value_or(camera_.pose);
    if (posted_listener_ != listener && engine_.set_listener(listener, clock_)) posted_listener_ = listener;
    if (posted_gain_db_ != gain_db && engine_.set_gain_db(host_gain_db + gain_db, clock_)) {
        posted_gain_db_ = gain_db;
    }
}

void Scene::post_impacts() {
    const double rate = world_.settings().sample_rate;
    for (Impact impact : world_.impacts()) {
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
}

void Scene::post_contacts() {
    for (Contact contact : world_.contacts()) {
        contact.start = clock_;
        for (float* speed : {&contact.slip_speed, &contact.travel_speed_a, &contact.travel_speed_b}) {
            *speed /= static_cast<float>(slowness_);
        }
        const VoiceTouch on_a = voice_touch(contact.a);
        engine_.post(between(contact, on_a, voice_touch(contact.b)));
    }
}

void Scene::record(Blow blow) {
    const Entity* a = find(blow.a);
    const Entity* b = find(blow.b);
    if (a == nullptr || b == nullptr) return;
    if (a->kind == EntityKind::ground) {
        std::swap(a, b);
        std::swap(blow.a, blow.b);
    }
    blow.name_a = a->name;
    blow.name_b = b->name;
    blows_.push_back(std::move(blow));
}

Status Scene::add_body(Entity& entity, const physics::BodyDef& def) {
    const Result<BodyId> body = world_.add(def);
    TETRACHORD_TRY(body);
    entity.body = *body;
    owners_.resize(std::max<std::size_t>(owners_.size(), body->slot + 1));
    owners_[body->slot] = entity.id;
    return {};
}

Entity* Scene::owner(BodyId body) {
    Entity* entity = body.slot < owners_.size() ? find(owners_[body.slot]) : nullptr;
    return entity != nullptr && entity->body == body ? entity : nullptr;
}

Touch Scene::voiced(const Touch& touch) {
    if (Entity* entity = owner(touch.body)) return part(*entity).voiced(*this, *entity, touch);
    Touch mute = touch;
    mute.body = {};
    return mute;
}

sound::VoiceDef Scene::voice_def(const Entity& entity) const {
    return {entity.pose, entity.controls, tap_};
}

Status Scene::adopt_voice(Entity& entity, const Result<VoiceId>& voice) {
    TETRACHORD_TRY(voice);
    if (!entity.voice) entity.voice = voice->packed();
    if (tap_ != sound::Tap::none) stems_.push_back({entity.name, voice->packed()});
    return {};
}

Result<std::shared_ptr<const sound::Model>> Scene::model(const std::shared_ptr<const Asset>& asset) {
    if (const auto known = models_.find(asset.get()); known != models_.end()) return known->second;
    Result<std::shared_ptr<const sound::Model>> made = sound::Model::create(asset);
    if (made) models_.emplace(asset.get(), *made);
    return made;
}

void Scene::fly_to(const Pose& pose) {
    if (pose == camera_.pose) return;
    camera_.pose = pose;
    listener_.reset();
}

std::optional<Pick> Scene::pick(Vec3 origin, Vec3 direction) const {
    direction = normalize(direction);
    std::optional<Pick> nearest;
    const std::optional<physics::RayHit> rigid = world_.cast_ray(origin, direction);
    if (rigid && rigid->body.slot < owners_.size()) {
        nearest = Pick{owners_[rigid->body.slot], rigid->point, rigid->distance};
    }
    for (const EntityId id : entities_) {
        const Node& each = node(id);
        const std::optional<float> along =
            each.started ? each.part->hit(each.entity, origin, direction) : std::nullopt;
        if (along && (!nearest || *along < nearest->distance))
            nearest = Pick{id, origin + *along * direction, *along};
    }
    return nearest;
}

bool Scene::grab(const Pick& pick) {
    const Entity* entity = find(pick.entity);
    if (entity == nullptr || entity->fixed || part(*entity).carried() || !node(pick.entity).started)
        return false;
    grip_ = {pick.entity, entity->pose.to_local(pick.point), pick.point};
    return true;
}

}  // namespace tetrachord
