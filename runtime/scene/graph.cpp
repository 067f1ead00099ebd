// The half of Scene that keeps the graph. scene.cpp has the half that runs it.
#include <fmt/core.h>

#include <ranges>

#include "runtime/cache/asset_cache.hpp"
#include "runtime/scene/scene.hpp"
#include "runtime/sound/engine.hpp"

namespace tetrachord {
namespace {

constexpr int max_depth = 64;

/// An error about a file, placed at the line of the script that named the file.
Error asked_for_at(const std::string& origin, const Error& error) {
    if (origin.empty() || error.place.empty()) return error.in(origin);
    return {origin, error.place + ": " + error.fault, error.remedy};
}

}  // namespace

void Camera::aim(Vec3 position, Vec3 target) {
    pose = sound::looking_at(position, target);
    focus = std::max(distance(position, target), 0.01F);
}

Result<EntityId> Scene::add(EntityDef def, std::unique_ptr<Part> part) {
    Entity* parent = find(def.entity.parent);
    if (def.entity.parent && parent == nullptr) {
        return Error::of("the parent has been removed", "Check its `exists` first");
    }
    int depth = 0;
    for (const Entity* above = parent; above != nullptr; above = find(above->parent)) {
        if (++depth == max_depth) {
            return Error::of(fmt::format("entities are nested more than {} deep", max_depth),
                             "Use fewer groups");
        }
        if (def.entity.fixed && !this->part(*above).carried() && !above->fixed) {
            return Error::of("a fixed body cannot be carried by the loose body '" + above->name + "'",
                             "There are no joints: make the two one mesh, or put the body in a group");
        }
    }
    if (def.recipe) TETRACHORD_TRY(room_for_shape());
    const EntityId id = ids_.acquire();
    if (!id) {
        return Error::of(fmt::format("the scene has more than {} entities", max_entities),
                         "Make fewer, or give them a lifetime");
    }
    nodes_.resize(std::max<std::size_t>(nodes_.size(), id.slot + 1));
    nodes_[id.slot] = std::make_unique<Node>(Node{std::move(def.entity), std::move(part)});
    Node& made = node(id);
    made.origin = std::move(def.origin);
    made.by_source_origin = def.by_source_origin;
    Entity& entity = made.entity;
    entity.id = id;
    entity.name = free_name(entity.name);
    entity.pose = entity.previous_pose = carried_pose(entity);
    if (def.recipe) {
        made.order = order(*def.recipe, made.origin);
        made.own_material = def.recipe->material.has_value();
        entity.material = def.recipe->material.value_or(Material{});
    }

    names_.emplace(entity.name, id);
    (parent != nullptr ? parent->children : roots_).push_back(id);
    entities_.push_back(id);
    waiting_.push_back(id);
    return id;
}

void Scene::remove(EntityId id) {
    Entity* entity = find(id);
    if (entity == nullptr) return;
    while (!entity->children.empty()) remove(entity->children.back());
    if (node(id).started) part(*entity).stop(*this, *entity);
    if (entity->body) world_.remove(entity->body);
    if (entity->voice) engine_.remove(entity->voice_id(), clock_);

    Entity* parent = find(entity->parent);
    std::erase(parent != nullptr ? parent->children : roots_, id);
    std::erase(entities_, id);
    names_.erase(entity->name);
    nodes_[id.slot].reset();
    ids_.release(id);
}

const Entity* Scene::find(EntityId id) const {
    return ids_.contains(id) ? &node(id).entity : nullptr;
}

Entity* Scene::find(EntityId id) {
    return ids_.contains(id) ? &node(id).entity : nullptr;
}

EntityId Scene::named(std::string_view name) const {
    const auto found = names_.find(name);
    return found != names_.end() ? found->second : EntityId{};
}

std::string Scene::free_name(const std::string& wanted) {
    std::string name = wanted;
    while (names_.contains(name)) name = fmt::format("{}_{}", wanted, ++name_counts_[wanted] + 1);
    return name;
}

Pose Scene::carried_pose(const Entity& entity) const {
    const Entity* parent = find(entity.parent);
    if (parent == nullptr) return entity.local;
    return {parent->pose.to_world(entity.local.position), parent->pose.rotation * entity.local.rotation};
}

Pose Scene::local_pose(const Entity& entity) const {
    const Entity* parent = find(entity.parent);
    if (part(entity).carried()) return entity.local;
    if (parent == nullptr) return entity.pose;
    return {parent->pose.to_local(entity.pose.position),
            conjugate(parent->pose.rotation) * entity.pose.rotation};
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
    if (entity.voice) engine_.set_pose(entity.voice_id(), entity.pose, clock_);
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

void Scene::set_loading(Entity& entity, const sound::Controls& factors) {
    entity.loading = factors;
    sound::Controls heard = entity.controls;
    heard.gain *= factors.gain;
    heard.pitch = std::max(heard.pitch * factors.pitch, 1.0F / 64);
    heard.decay = std::max(heard.decay * factors.decay, 0.001F);
    if (entity.voice) engine_.set_controls(entity.voice_id(), heard, clock_);
}

void Scene::update_bounds() {
    for (const EntityId id : entities_) {
        Node& each = node(id);
        Entity& entity = each.entity;
        const bool moved = entity.pose != entity.previous_pose || !entity.figure.positions.empty() ||
                           !entity.figure.particles.empty();
        entity.bounds = each.displaced ? Extent{} : each.own;
        if (each.started && (moved || each.displaced)) each.own = each.part->extent(*this, entity);
        entity.bounds.include(each.own);
        each.displaced = false;
    }
    for (const EntityId id : std::views::reverse(entities_)) {
        const Entity& entity = node(id).entity;
        if (Entity* parent = find(entity.parent)) parent->bounds.include(entity.bounds);
    }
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

Status Scene::preload(const Recipe& recipe, const std::string& origin) {
    TETRACHORD_TRY(room_for_shape());
    order(recipe, origin);
    return {};
}

std::vector<std::shared_ptr<const Order>> Scene::orders() const {
    std::vector<std::shared_ptr<const Order>> all(orders_.size());
    std::ranges::transform(orders_, all.begin(), &Wanted::order);
    return all;
}

bool Scene::cooked() const {
    return std::ranges::all_of(orders_, [](const Wanted& wanted) { return wanted.order->done.load(); });
}

Status Scene::await_assets() {
    while (orders_awaited_ < orders_.size()) {
        const auto& [order, origin] = orders_[orders_awaited_++];
        cache_.wait(*order);
        if (!order->asset) return asked_for_at(origin, order->error);
    }
    return {};
}

Status Scene::admit() {
    if (waiting_.empty()) return {};
    admitted_ = true;
    post_listener();
    Status first;
    for (const EntityId id : std::exchange(waiting_, {})) {
        if (!ids_.contains(id)) continue;
        Node& each = node(id);
        const bool orphan = each.entity.parent && !node(each.entity.parent).started;
        if (orphan || (each.order && !each.order->done)) {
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
