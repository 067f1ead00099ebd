// The scene graph: entities in a hierarchy, found by handle or by name, each with its part.
#pragma once

#include <cassert>
#include <map>
#include <span>

#include "runtime/scene/part.hpp"

namespace tetrachord {

struct Order;

inline constexpr std::uint32_t max_entities = 16000;

class SceneGraph {
public:
    /// Null once the entity has gone.
    [[nodiscard]] const Entity* find(EntityId id) const;
    [[nodiscard]] Entity* find(EntityId id);
    [[nodiscard]] EntityId named(std::string_view name) const;
    [[nodiscard]] Part& part(const Entity& entity) const { return *node(entity.id).part; }

    /// The entities that have no parent. The ground, if there is one, is the plane y = 0.
    [[nodiscard]] std::span<const EntityId> roots() const { return roots_; }

    /// Every entity, oldest first, and so each after its parent.
    [[nodiscard]] std::span<const EntityId> entities() const { return entities_; }

    /// An entity's present pose within its parent.
    [[nodiscard]] Pose local_pose(const Entity& entity) const;

    /// Where an entity's local pose puts it in the world.
    [[nodiscard]] Pose carried_pose(const Entity& entity) const;

protected:
    struct Node {
        Entity entity;
        std::unique_ptr<Part> part;
        std::shared_ptr<const Order> order;
        std::string origin;
        Extent own;                 // at the entity's present pose
        bool own_material = false;  // or else its asset's
        bool by_source_origin = false;
        bool started = false;
        bool displaced = false;  // put somewhere at once, since its bounds were last found
    };

    /// Gives the entity its id, a free name and its pose.
    Result<EntityId> insert(Entity given, std::unique_ptr<Part> part);

    /// It must have no children.
    void erase(EntityId id);

    [[nodiscard]] Node& node(EntityId id) const {
        assert(ids_.contains(id));
        return *nodes_[id.slot];
    }

private:
    HandlePool<EntityId> ids_{max_entities};
    std::vector<std::unique_ptr<Node>> nodes_;  // by slot
    std::vector<EntityId> entities_;
    std::vector<EntityId> roots_;
    std::map<std::string, EntityId, std::less<>> names_;
    std::map<std::string, std::uint64_t> name_counts_;
};

}  // namespace tetrachord
