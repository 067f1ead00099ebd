// An entity's life in a Scene: ordered from the cache, started, placed and removed. scene.cpp steps it.
#include <fmt/core.h>

#include "runtime/cache/asset_cache.hpp"
#include "runtime/scene/scene.hpp"
#include "runtime/sound/engine.hpp"
#include "runtime/sound/profile.hpp"

namespace tetrachord {
namespace {

/// An error about a file, placed at the line of the script that named the file.
Error asked_for_at(const std::string& origin, const Error& error) {
    if (origin.empty() || error.place.empty()) return error.in(origin);
    return {origin, error.place + ": " + error.fault, error.remedy};
}

/// The first voice of each roughness would otherwise make its profile, which takes a whole tick.
void make_roughness(const Asset& asset) {
    sound::Profile::fractal(asset.material.roughness_slope);
    for (const Parts::Part& part : asset.parts.list) sound::Profile::fractal(part.material.roughness_slope);
}

}  // namespace

Result<EntityId> Scene::add(EntityDef def, std::unique_ptr<Part> part) {
    if (def.recipe) TETRACHORD_TRY(room_for_shape());
    Result<EntityId> id = insert(std::move(def.entity), std::move(part));
    TETRACHORD_TRY(id);
    Node& made = node(*id);
    made.origin = std::move(def.origin);
    made.by_source_origin = def.by_source_origin;
    if (def.recipe) {
        made.order = order(*def.recipe, made.origin);
        made.own_material = def.recipe->material.has_value();
        made.entity.material = def.recipe->material.value_or(Material{});
    }
    made.part->prepare(*this, made.order);
    waiting_.push_back(*id);
    return id;
}

void Scene::remove(EntityId id) {
    Entity* entity = find(id);
    if (entity == nullptr) return;
    while (!entity->children.empty()) remove(entity->children.back());
    if (node(id).started) part(*entity).stop(*this, *entity);
    if (entity->body) world_.remove(entity->body);
    if (entity->voice) engine().remove(entity->voice_id(), clock());
    erase(id);
}

Status Scene::place(Entity& entity, const Pose& local) {
    const Pose before = local_pose(entity);
    entity.local = local;
    Status placed = settle(entity);
    if (!placed) {
        entity.local = before;
        TETRACHORD_TRY(settle(entity));
    }
    return placed;
}

Status Scene::settle(Entity& entity) {
    entity.pose = entity.previous_pose = carried_pose(entity);
    TETRACHORD_TRY(part(entity).place(*this, entity));
    node(entity.id).displaced = true;
    if (entity.voice) engine().set_pose(entity.voice_id(), entity.pose, clock());
    for (const EntityId id : entity.children) {
        Node& child = node(id);
        if (child.part->carried() || !child.started) TETRACHORD_TRY(settle(child.entity));
    }
    return {};
}

void Scene::set_controls(Entity& entity, const sound::Controls& controls) {
    if (std::exchange(entity.controls, controls) == controls) return;
    set_loading(entity, entity.loading);
    if (node(entity.id).started) part(entity).retune(*this, entity);
}

std::shared_ptr<const Order> Scene::order(const Recipe& recipe, const std::string& origin) {
    std::shared_ptr<const Order> ordered = cache_.order(recipe);
    if (std::ranges::find(orders_, ordered, &Wanted::order) == orders_.end())
        orders_.push_back({ordered, origin});
    return ordered;
}

Status Scene::room_for_shape() const {
    if (orders_.size() <= max_shapes) return {};
    return Error::of(fmt::format("the scene has more than {} different shapes", max_shapes),
                     "Let bodies share sizes and materials, since each combination is cooked");
}

Status Scene::preload(const Recipe& recipe, const std::string& origin, Part* part) {
    TETRACHORD_TRY(room_for_shape());
    const std::shared_ptr<const Order> ordered = order(recipe, origin);
    if (part != nullptr) part->prepare(*this, ordered);
    return {};
}

std::vector<std::shared_ptr<const Order>> Scene::orders() const {
    std::vector<std::shared_ptr<const Order>> all(orders_.size());
    std::ranges::transform(orders_, all.begin(), &Wanted::order);
    return all;
}

bool Scene::cooked() const {
    return std::ranges::all_of(orders_, [](const Wanted& wanted) { return wanted.order->done.load(); }) &&
           std::ranges::all_of(systems_, [](const auto& each) { return each.second->ready(); });
}

Status Scene::await_assets() {
    while (orders_awaited_ < orders_.size()) {
        const auto& [order, origin] = orders_[orders_awaited_++];
        cache_.wait(*order);
        if (!order->asset) return asked_for_at(origin, order->error);
        make_roughness(*order->asset);
    }
    for (const auto& [type, system] : systems_) system->await(*this);
    return {};
}

Status Scene::admit() {
    if (waiting_.empty()) return {};
    admitted_ = true;
    post_listener(engine(), clock());
    Status first;
    for (const EntityId id : std::exchange(waiting_, {})) {
        if (find(id) == nullptr) continue;
        Node& each = node(id);
        const bool orphan = each.entity.parent && !node(each.entity.parent).started;
        if (orphan || (each.order && !each.order->done) || !each.part->ready()) {
            waiting_.push_back(id);
        } else if (const Status started = start(each); !started) {
            if (first) first = asked_for_at(each.origin, started.error());
            remove(id);
        }
    }
    update_bounds();
    return first;
}

Status Scene::start(Node& waiting) {
    Entity& entity = waiting.entity;
    if (waiting.order) {
        if (!waiting.order->asset) return waiting.order->error;
        entity.asset = waiting.order->asset;
        if (!waiting.own_material) entity.material = entity.asset->material;
        if (!entity.asset->parts.empty()) entity.material.density = entity.asset->material.density;
        if (waiting.by_source_origin) {
            entity.local.position = entity.local.to_world(entity.asset->facts.origin);
            TETRACHORD_TRY(settle(entity));
        }
    }
    TETRACHORD_TRY(waiting.part->start(*this, entity));
    waiting.started = waiting.displaced = true;
    return {};
}

}  // namespace tetrachord
