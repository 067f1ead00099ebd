// A scene: entities in a hierarchy, with the physics that moves them joined to the engine that sounds them.
#pragma once

#include <map>
#include <span>
#include <typeindex>

#include "runtime/cache/recipe.hpp"
#include "runtime/scene/part.hpp"

namespace tetrachord {

class AssetCache;
struct Order;
namespace sound {
class Engine;
}

inline constexpr std::uint32_t max_entities = 16000;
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

/// An impact between two entities.
struct Blow {
    double time = 0;  // s
    EntityId a;
    EntityId b;
    Vec3 point{0};       // m, in the world
    float impulse = 0;   // N s
    float speed = 0;     // m/s of approach
    std::string name_a;  // filled in by the scene, since an entity may go before the blow is read
    std::string name_b;
};

/// A voice that can be read alone. An entity may have several, and a voice outlasts its entity while it
/// fades.
struct Stem {
    std::string name;
    BodyId voice;

    [[nodiscard]] VoiceId voice_id() const noexcept { return VoiceId::unpack(voice); }
};

struct Tally {
    float collision_ms = 0;    // in the last tick
    float oscillation_ms = 0;  // likewise: moving soft bodies and water
    std::uint64_t bubbles = 0;
    std::uint64_t resets = 0;  // last resorts so far, on rigid and soft bodies; the engine counts its own
};

/// Use it from the engine's control thread. The engine and the cache must outlive it.
class Scene {
public:
    Scene(sound::Engine& engine, AssetCache& cache, sound::Tap tap = sound::Tap::none);
    Scene(const Scene&) = delete;
    Scene& operator=(const Scene&) = delete;
    ~Scene();

    // The graph.

    /// The entity is in the graph at once, and in the physics from the next `admit` that finds its asset
    /// ready. A name that is taken gains a number: ball, ball_2.
    Result<EntityId> add(EntityDef def, std::unique_ptr<Part> part);

    /// Its children go with it.
    void remove(EntityId id);

    /// Null once the entity has gone.
    [[nodiscard]] const Entity* find(EntityId id) const;
    [[nodiscard]] Entity* find(EntityId id);
    [[nodiscard]] EntityId named(std::string_view name) const;
    [[nodiscard]] Part& part(const Entity& entity) const { return *nodes_[entity.id.slot]->part; }

    /// The entities that have no parent. The ground, if there is one, is the plane y = 0.
    [[nodiscard]] std::span<const EntityId> roots() const { return roots_; }

    /// Every entity, oldest first, and so each after its parent.
    [[nodiscard]] std::span<const EntityId> entities() const { return entities_; }

    /// Puts an entity at a pose within its parent at once, with all that it carries.
    Status place(Entity& entity, const Pose& local);

    /// An entity's present pose within its parent.
    [[nodiscard]] Pose local_pose(const Entity& entity) const;

    /// Where an entity's local pose puts it in the world.
    [[nodiscard]] Pose carried_pose(const Entity& entity) const;

    void set_controls(Entity& entity, const sound::Controls& controls);
    void set_loading(Entity& entity, const sound::Controls& factors);

    // Time.

    /// Has an asset cooked before the scene starts, for a body that comes later.
    Status preload(const Recipe& recipe, const std::string& origin);

    /// Everything that the scene has asked the cache for.
    [[nodiscard]] std::vector<std::shared_ptr<const Order>> orders() const;
    [[nodiscard]] bool cooked() const;

    /// Waits for every order, and returns the first that failed.
    Status await_assets();

    /// Starts the entities whose assets are ready. One that cannot start is removed, and the first such error
    /// returned.
    Status admit();

    /// Where the next tick lies on the engine's clock. In slow motion it lasts `slowness` times as long.
    void set_clock(Frame start, int slowness = 1);

    /// Advances by one tick, and posts what is to be heard.
    void step();

    /// In place of a tick: keeps the listener up to date and, if `sustain`, the last tick's contacts
    /// sounding.
    void hold(bool sustain);

    /// Seconds of simulated time.
    [[nodiscard]] double time() const { return static_cast<double>(ticks_) / ticks_per_second; }

    /// The impacts of the last tick, in order of time.
    [[nodiscard]] std::span<const Blow> blows() const { return blows_; }

    // The user.

    [[nodiscard]] const Camera& camera() const { return camera_; }
    void set_camera(const Camera& camera) { camera_ = camera; }

    /// With no pose, the listener rides on the camera.
    void set_listener(const std::optional<Pose>& pose) { listener_ = pose; }

    /// Moves the camera as the user flies. The listener rides on it from then on.
    void fly_to(const Pose& pose);

    /// The nearest body along a ray.
    [[nodiscard]] std::optional<Pick> pick(Vec3 origin, Vec3 direction) const;

    /// Takes hold of a loose body at a point, and draws that point towards each `drag`'s target until
    /// `let_go`, which leaves it the speed that it has. False if it cannot be moved.
    bool grab(const Pick& pick);
    void drag(Vec3 target) { grip_.target = target; }
    void let_go() { grip_ = {}; }

    Vec3 aim_direction{0};  // of the ray under the pointer; zero for straight ahead
    Tuning tuning;
    std::vector<Light> lights;  // none leaves the lighting to the renderer
    std::string caption;        // a line that the script shows to the user
    float gain_db = 0;          // the master gain is the sum of these two
    float host_gain_db = 0;
    Tally tally;

    // For parts and systems.

    [[nodiscard]] physics::World& world() { return world_; }
    [[nodiscard]] const physics::World& world() const { return world_; }
    [[nodiscard]] sound::Engine& engine() { return engine_; }

    /// Only before the first `admit`.
    Status configure(physics::WorldSettings settings);

    /// Gives the entity its body, so that the body's events are heard and recorded as the entity's.
    Status add_body(Entity& entity, const physics::BodyDef& def);

    /// The entity's pose and controls, and the scene's tap.
    [[nodiscard]] sound::VoiceDef voice_def(const Entity& entity) const;

    /// Records a new voice as the entity's own, or as one more for its stem if it has one already.
    Status adopt_voice(Entity& entity, const Result<VoiceId>& voice);
    TETRACHORD_MIXES_IDS Status adopt_voice(Entity& entity, const Result<BodyId>& voice) {
        TETRACHORD_TRY(voice);
        return adopt_voice(entity, Result(VoiceId::unpack(*voice)));
    }
    [[nodiscard]] std::span<const Stem> stems() const { return stems_; }

    /// One model for all bodies that share the asset.
    Result<std::shared_ptr<const sound::Model>> model(const std::shared_ptr<const Asset>& asset);

    /// The entity that a rigid body belongs to, or null.
    [[nodiscard]] Entity* owner(BodyId body);

    /// A rigid body's side of an event, as the engine should have it.
    [[nodiscard]] VoiceTouch voice_touch(const Touch& touch) {
        return std::bit_cast<VoiceTouch>(voiced(touch));
    }
    [[nodiscard]] Touch voiced(const Touch& touch);  // the same, with its voice packed

    /// The engine's frame for a frame of the physics within the present tick, and for the tick's start.
    [[nodiscard]] Frame heard_at(Frame physics_frame) const;
    [[nodiscard]] Frame clock() const { return clock_; }

    /// Adds to `blows`, for an impact that the rigid world does not report.
    void record(Blow blow);

    /// The scene's one system of a type, made from the scene on first use. They step in order of making.
    template <class T>
    T& system() {
        if (T* made = find_system<T>()) return *made;
        return static_cast<T&>(*systems_.emplace_back(typeid(T), std::make_unique<T>(*this)).second);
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
    struct Wanted {
        std::shared_ptr<const Order> order;
        std::string origin;  // the first
    };
    struct Grip {
        EntityId entity;
        Vec3 point_local{0};
        Vec3 target{0};
    };

    [[nodiscard]] Node& node(EntityId id) const { return *nodes_[id.slot]; }
    [[nodiscard]] std::string free_name(const std::string& wanted);
    std::shared_ptr<const Order> order(const Recipe& recipe, const std::string& origin);
    Status room_for_shape() const;
    Status start(Node& waiting);
    Status settle(Entity& entity);
    void prepare_parts();
    void update_parts();
    void update_bounds();
    void post_listener();
    void post_impacts();
    void post_contacts();

    sound::Engine& engine_;
    AssetCache& cache_;
    sound::Tap tap_;
    physics::World world_;
    std::vector<std::pair<std::type_index, std::unique_ptr<System>>> systems_;

    HandlePool<EntityId> ids_{max_entities};
    std::vector<std::unique_ptr<Node>> nodes_;  // by slot
    std::vector<EntityId> entities_;
    std::vector<EntityId> roots_;
    std::vector<EntityId> waiting_;  // to be admitted
    std::vector<EntityId> owners_;   // by the slot of a rigid body
    std::map<std::string, EntityId, std::less<>> names_;
    std::map<std::string, std::uint64_t> name_counts_;

    std::vector<Wanted> orders_;
    std::size_t orders_awaited_ = 0;
    std::map<const Asset*, std::shared_ptr<const sound::Model>> models_;
    std::vector<Stem> stems_;

    Camera camera_;
    std::optional<Pose> listener_;
    std::optional<Pose> posted_listener_;
    std::optional<float> posted_gain_db_;
    Grip grip_;

    bool admitted_ = false;
    std::int64_t ticks_ = 0;
    Frame clock_ = 0;
    Frame physics_clock_ = 0;  // at the start of the present tick
    int slowness_ = 1;
    std::vector<Blow> blows_;
};

}  // namespace tetrachord
