#include "runtime/scene/scene.hpp"

#include <algorithm>
#include <ranges>

#include "runtime/base/stopwatch.hpp"
#include "runtime/sound/engine.hpp"

namespace tetrachord {

Scene::Scene(sound::Engine& engine, AssetCache& cache, sound::Tap tap)
    : EventRouter(*this, engine, tap),
      cache_(cache),
      world_(*physics::World::create({.sample_rate = engine.settings().sample_rate})) {}

Scene::~Scene() {
    for (const EntityId id : std::views::reverse(entities())) {
        Node& each = node(id);
        if (each.started) each.part->stop(*this, each.entity);
        if (each.entity.voice) engine().remove(each.entity.voice_id(), clock());
    }
    for (const EntityId id : entities())
        node(id).part.reset();  // while the worlds that they point into remain
}

Status Scene::configure(physics::WorldSettings settings) {
    if (admitted_) {
        return Error::of("the physics cannot be set up once the scene is running",
                         "Move this out of the callback, to the top of the script");
    }
    settings.sample_rate = engine().settings().sample_rate;
    Result<physics::World> world = physics::World::create(settings);
    TETRACHORD_TRY(world);
    world_ = *std::move(world);
    return {};
}

System& Scene::add_system(std::type_index type, std::unique_ptr<System> system) {
    const auto later = std::ranges::upper_bound(systems_, system->phase(), {},
                                                [](const auto& each) { return each.second->phase(); });
    return *systems_.emplace(later, type, std::move(system))->second;
}

void Scene::step() {
    begin_tick();
    tally.collision_ms = tally.oscillation_ms = 0;
    if (tuning.gravity != world_.settings().gravity && !world_.set_gravity(tuning.gravity)) {
        tuning.gravity = world_.settings().gravity;
    }
    post_listener(engine(), clock());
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
    update_bounds();
    ++ticks_;
}

void Scene::hold(bool sustain) {
    post_listener(engine(), clock());
    if (sustain) post_contacts();
}

void Scene::prepare_parts() {
    for (const EntityId id : entities()) {
        Node& each = node(id);
        each.entity.previous_pose = each.entity.pose;
        if (each.part->carried()) each.entity.pose = carried_pose(each.entity);
        if (each.started) each.part->before_step(*this, each.entity);
    }
    if (Entity* held = find(drag_.entity)) part(*held).pull(*this, *held, drag_.point_local, drag_.target);
}

void Scene::update_parts() {
    std::vector<EntityId> ended;
    for (const EntityId id : entities()) {
        Node& each = node(id);
        Entity& entity = each.entity;
        if (entity.parent && each.part->carried()) entity.pose = carried_pose(entity);
        if (each.started && !each.part->after_step(*this, entity)) ended.push_back(id);
        if (entity.voice && entity.pose != entity.previous_pose)
            engine().set_pose(entity.voice_id(), entity.pose, clock());
    }
    for (const EntityId id : ended) remove(id);
}

void Scene::update_bounds() {
    for (const EntityId id : entities()) {
        Node& each = node(id);
        Entity& entity = each.entity;
        const bool moved = entity.pose != entity.previous_pose || !entity.figure.positions.empty() ||
                           !entity.figure.particles.empty();
        entity.bounds = each.displaced ? Extent{} : each.own;
        if (each.started && (moved || each.displaced)) each.own = each.part->extent(*this, entity);
        entity.bounds.include(each.own);
        each.displaced = false;
    }
    for (const EntityId id : std::views::reverse(entities())) {
        const Entity& entity = node(id).entity;
        if (Entity* parent = find(entity.parent)) parent->bounds.include(entity.bounds);
    }
}

std::optional<Pick> Scene::pick(Vec3 origin, Vec3 direction) const {
    direction = normalize(direction);
    std::optional<Pick> nearest;
    const std::optional<physics::RayHit> rigid = world_.cast_ray(origin, direction);
    if (rigid && owner_id(rigid->body)) nearest = Pick{owner_id(rigid->body), rigid->point, rigid->distance};
    for (const EntityId id : entities()) {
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
    drag_ = {pick.entity, entity->pose.to_local(pick.point), pick.point};
    return true;
}

}  // namespace tetrachord
