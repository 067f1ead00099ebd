#include "runtime/scene/graph.hpp"

#include <fmt/core.h>

namespace tetrachord {

constexpr int max_depth = 64;

Result<EntityId> SceneGraph::insert(Entity given, std::unique_ptr<Part> part) {
    Entity* parent = find(given.parent);
    if (given.parent && parent == nullptr) {
        return Error::of("the parent has been removed", "Check its `exists` first");
    }
    int depth = 0;
    for (const Entity* above = parent; above != nullptr; above = find(above->parent)) {
        if (++depth == max_depth) {
            return Error::of(fmt::format("entities are nested more than {} deep", max_depth),
                             "Use fewer groups");
        }
        if (given.fixed && !this->part(*above).carried() && !above->fixed) {
            return Error::of("a fixed body cannot be carried by the loose body '" + above->name + "'",
                             "There are no joints: make the two one mesh, or put the body in a group");
        }
    }
    const EntityId id = ids_.acquire();
    if (!id) {
        return Error::of(fmt::format("the scene has more than {} entities", max_entities),
                         "Make fewer, or give them a lifetime");
    }
    nodes_.resize(std::max<std::size_t>(nodes_.size(), id.slot + 1));
    nodes_[id.slot] = std::make_unique<Node>(Node{std::move(given), std::move(part)});
    Entity& entity = node(id).entity;
    entity.id = id;
    for (const std::string wanted = entity.name; names_.contains(entity.name);)
        entity.name = fmt::format("{}_{}", wanted, ++name_counts_[wanted] + 1);
    entity.pose = entity.previous_pose = carried_pose(entity);
    names_.emplace(entity.name, id);
    (parent != nullptr ? parent->children : roots_).push_back(id);
    entities_.push_back(id);
    return id;
}

void SceneGraph::erase(EntityId id) {
    const Entity& entity = node(id).entity;
    assert(entity.children.empty());
    Entity* parent = find(entity.parent);
    std::erase(parent != nullptr ? parent->children : roots_, id);
    std::erase(entities_, id);
    names_.erase(entity.name);
    nodes_[id.slot].reset();
    ids_.release(id);
}

const Entity* SceneGraph::find(EntityId id) const {
    return ids_.contains(id) ? &node(id).entity : nullptr;
}

Entity* SceneGraph::find(EntityId id) {
    return ids_.contains(id) ? &node(id).entity : nullptr;
}

EntityId SceneGraph::named(std::string_view name) const {
    const auto found = names_.find(name);
    return found != names_.end() ? found->second : EntityId{};
}

Pose SceneGraph::carried_pose(const Entity& entity) const {
    const Entity* parent = find(entity.parent);
    if (parent == nullptr) return entity.local;
    return {parent->pose.to_world(entity.local.position), parent->pose.rotation * entity.local.rotation};
}

Pose SceneGraph::local_pose(const Entity& entity) const {
    const Entity* parent = find(entity.parent);
    if (part(entity).carried()) return entity.local;
    if (parent == nullptr) return entity.pose;
    return {parent->pose.to_local(entity.pose.position),
            conjugate(parent->pose.rotation) * entity.pose.rotation};
}

}  // namespace tetrachord
