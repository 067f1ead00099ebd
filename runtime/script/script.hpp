// A script and what its Lua bindings share. Each family is in a file of its own, named *_bindings.cpp.
#pragma once

#include "formats/materials/materials.hpp"
#include "runtime/cache/watch.hpp"
#include "runtime/physics/world.hpp"
#include "runtime/scene/components/rigid_part.hpp"
#include "runtime/script/callbacks.hpp"
#include "runtime/script/fields.hpp"

namespace tetrachord {

inline constexpr Range position_range{-physics::max_distance, physics::max_distance, " m"};
inline constexpr Range velocity_range{-physics::max_speed, physics::max_speed, " m/s"};
inline constexpr Range spin_range{-physics::max_spin, physics::max_spin, " rad/s"};
inline constexpr Range size_range{1e-4, 1e4, " m"};

struct ScriptOptions {
    Path file;
    Path mesh;  // for `options.mesh`
    std::uint64_t seed = 0;
    std::function<void(const std::string&)> print;
    std::function<void(const Error&)> stuck;  // see Interpreter
};

struct Script;

/// What every entity may be given: name, parent, position, rotation, lifetime and move.
struct Placement {
    Placement(Script& script, Fields& fields, EntityKind kind, const std::string& default_name);

    /// Finishes the fields, adds the entity, and returns it to the script.
    Result<int> add(Script& script, Fields& fields, std::unique_ptr<Part> part);

    EntityDef def;
    std::optional<double> lifetime;
    std::optional<Held> move;
    Quat turn = no_rotation;  // comes before the script's own rotation
};

/// What `body` reads whatever its kind.
struct BodyKeys {
    enum class Sound { automatic, springs, modes, none };

    Placement placement;  // with its recipe
    std::optional<Primitive> primitive;
    bool particle = false;
    physics::Velocity velocity;
    SurfaceDef surface;
    Sound sound = Sound::automatic;
};

struct Script {
    /// Defines the bindings. The scene must outlive it.
    Script(ScriptOptions given, Scene& target);

    /// A file that the script names, which is watched from then on. Relative to the script; or among the
    /// supplied meshes, sounds and textures if it starts with "tetrachord:".
    [[nodiscard]] Path resolve(std::string name);

    /// A WAV file, read once.
    Result<std::shared_ptr<const sound::Clip>> clip(const Path& file);

    ScriptOptions options;
    Scene& scene;
    MaterialLibrary materials;
    std::vector<Path> material_files;  // that were loaded into it
    FileWatch files;
    std::map<Path, std::shared_ptr<const sound::Clip>> clips;
    std::map<std::pair<Path, double>, std::shared_ptr<const sound::Profile>>
        profiles;  // by recorded speed too
    Interpreter interpreter;
    Callbacks callbacks;

    /// By `kind`: reads the keys that only that kind has, adjusts the definition, and makes the part.
    std::map<std::string, std::function<std::unique_ptr<Part>(Fields&, BodyKeys&)>, std::less<>> body_kinds;

    /// By key: pushes `entity.key`.
    std::map<std::string, std::function<void(lua_State*, Entity&)>, std::less<>> getters;

    /// Each reads its own keys of `entity:set { ... }` or `entity.key = value`, and applies them.
    std::vector<std::function<void(Fields&, Entity&)>> setters;
};

void bind_world(Script& script);
void bind_entity(Script& script);
void bind_body(Script& script);
void bind_source(Script& script);
void bind_soft(Script& script);
void bind_water(Script& script);

/// An entity, or its name.
Result<EntityId> read_entity(const Scene& scene, lua_State* lua, int index, std::string_view what);
void push_entity(lua_State* lua, EntityId id);

// Each of these changes what its keys name, and leaves the rest.
void read_look(Script& script, Fields& fields, Look& look);
void read_controls(Fields& fields, sound::Controls& controls);

/// Adds the flags for the cook to a recipe that has its source.
void read_cook_keys(Fields& fields, Recipe& recipe);

/// A preset's name, or a table of a base and changes to it.
std::optional<Material> read_material_key(Script& script, Fields& fields);

}  // namespace tetrachord
