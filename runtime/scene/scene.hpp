// A scene: entities in a hierarchy, with the physics that moves them joined to the engine that sounds them.
// Its bases keep the graph, route the events and hold the view; it starts the entities and steps them.
#pragma once

#include <typeindex>

#include "runtime/cache/recipe.hpp"
#include "runtime/scene/event_router.hpp"
#include "runtime/scene/graph.hpp"
#include "runtime/scene/view.hpp"

namespace tetrachord {

class AssetCache;

inline constexpr std::size_t max_shapes = 2000;

/// What the user changes as a scene runs. The last three apply to every soft body, on top of its own
/// settings.
struct Tuning {
    Vec3 gravity{0, -9.81F, 0};  // m/s^2
    float stiffness = 1;         // a factor
    float damping = 1;           // a factor
    float pressure = 0;          // Pa, added
};

struct Pick {
    EntityId entity;
    Vec3 point{0};       // m, in the world
    float distance = 0;  // m
};

struct EntityDef {
    Entity entity;  // its name, kind, parent, local pose, look, controls and birth
    std::optional<Recipe> recipe;
    std::string origin;             // where it was asked for, to place the errors that come later
    bool by_source_origin = false;  // its position is that of its source mesh's origin, until it starts
};

struct Tally {
    float collision_ms = 0;    // in the last tick
    float oscillation_ms = 0;  // likewise: moving soft bodies and water
    std::uint64_t bubbles = 0;
    std::uint64_t resets = 0;  // last resorts so far, on rigid and soft bodies; the engine counts its own
};

/// Use it from the engine's control thread. The engine and the cache must outlive it.
class Scene : public SceneGraph, public EventRouter, public SceneView {
public:
    Scene(sound::Engine& engine, AssetCache& cache, sound::Tap tap = sound::Tap::none);
    Scene(const Scene&) = delete;
    Scene& operator=(const Scene&) = delete;
    ~Scene();

    // Entities.

    /// The entity is in the graph at once, and in the physics from the next `admit` that finds its asset
    /// ready. A name that is taken gains a number: ball, ball_2.
    Result<EntityId> add(EntityDef def, std::unique_ptr<Part> part);

    /// Its children go with it.
    void remove(EntityId id);

    /// Puts an entity at a pose within its parent at once, with all that it carries.
    Status place(Entity& entity, const Pose& local);

    void set_controls(Entity& entity, const sound::Controls& controls);

    // Time.

    /// Has an asset cooked before the scene starts, for a body that comes later.
    Status preload(const Recipe& recipe, const std::string& origin, Part* part = nullptr);

    /// Everything that the scene has asked the cache for.
    [[nodiscard]] std::vector<std::shared_ptr<const Order>> orders() const;
    [[nodiscard]] bool cooked() const;

    /// Waits for every order, and returns the first that failed.
    Status await_assets();

    /// Starts the entities whose assets are ready. One that cannot start is removed, and the first such error
    /// returned.
    Status admit();

    /// Advances by one tick, and posts what is to be heard.
    void step();

    /// In place of a tick: keeps the listener up to date and, if `sustain`, the last tick's contacts
    /// sounding.
    void hold(bool sustain);

    /// Seconds of simulated time.
    [[nodiscard]] double time() const { return static_cast<double>(ticks_) / ticks_per_second; }

    // The user.

    /// The nearest body along a ray.
    [[nodiscard]] std::optional<Pick> pick(Vec3 origin, Vec3 direction) const;

    /// Takes hold of a loose body at a point, and draws that point towards each `drag`'s target until
    /// `let_go`, which leaves it the speed that it has. False if it cannot be moved.
    bool grab(const Pick& pick);
    void drag(Vec3 target) { drag_.target = target; }
    void let_go() { drag_ = {}; }

    Tuning tuning;
    Tally tally;

    // For parts and systems.

    [[nodiscard]] physics::World& world() { return world_; }
    [[nodiscard]] const physics::World& world() const { return world_; }

    /// Only before the first `admit`.
    Status configure(physics::WorldSettings settings);

    /// The scene's one system of a type, made from the scene on first use. They step in the order of
    /// System::Phase.
    template <class T>
    T& system() {
        if (T* made = find_system<T>()) return *made;
        return static_cast<T&>(add_system(typeid(T), std::make_unique<T>(*this)));
    }

    /// The same, but null if it has not been made.
    template <class T>
    [[nodiscard]] T* find_system() {
        for (const auto& [type, made] : systems_) {
            if (type == typeid(T)) return static_cast<T*>(made.get());
        }
        return nullptr;
    }

private:
    struct Wanted {
        std::shared_ptr<const Order> order;
        std::string origin;  // the first
    };
    struct Drag {
        EntityId entity;
        Vec3 point_local{0};
        Vec3 target{0};
    };

    System& add_system(std::type_index type, std::unique_ptr<System> system);
    std::shared_ptr<const Order> order(const Recipe& recipe, const std::string& origin);
    Status room_for_shape() const;
    Status start(Node& waiting);
    Status settle(Entity& entity);
    void prepare_parts();
    void update_parts();
    void update_bounds();

    AssetCache& cache_;
    physics::World world_;
    std::vector<std::pair<std::type_index, std::unique_ptr<System>>> systems_;

    std::vector<EntityId> waiting_;  // to be admitted

    std::vector<Wanted> orders_;
    std::size_t orders_awaited_ = 0;

    Drag drag_;

    bool admitted_ = false;
    std::int64_t ticks_ = 0;
};

}  // namespace tetrachord
