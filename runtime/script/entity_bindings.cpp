// Entities as scripts hold them: the keys that all share, what can be read and set, `group` and `find`.
#include <fmt/core.h>

#include <cmath>

#include "formats/os/text.hpp"
#include "runtime/script/script.hpp"

namespace tetrachord {
namespace {

constexpr const char* entity_type = "entity";
constexpr const char* entity_table =
    "entities";  // weak, so that each entity is one Lua value while it is held
constexpr Range force_range{-1e12, 1e12};

const EntityId* as_entity(lua_State* lua, int index) {
    return static_cast<const EntityId*>(luaL_testudata(lua, index, entity_type));
}

lua_Integer entity_number(EntityId id) {
    return lua_Integer{id.generation} << 32 | id.slot;
}

/// The entity whose method or property this is.
Result<Entity*> read_self(Scene& scene, lua_State* lua) {
    const EntityId* id = as_entity(lua, 1);
    if (id == nullptr) return Error::of("this needs an entity", "Call it with a colon, as in ball:remove()");
    if (Entity* entity = scene.find(*id)) return entity;
    return Error::of("the entity has been removed", "Check its `exists` first");
}

void apply_common_keys(Script& script, Fields& fields, Entity& entity) {
    Scene& scene = script.scene;
    Part& part = scene.part(entity);
    const auto check = [&](const char* key, const Status& status) {
        if (!status) fields.fail(key, status.error());
    };
    const std::optional<Vec3> position = fields.vector("position", position_range);
    const std::optional<Quat> rotation = fields.rotation("rotation");
    if (position || rotation) {
        const Pose pose = scene.local_pose(entity);
        check("position",
              scene.place(entity, {position.value_or(pose.position), rotation.value_or(pose.rotation)}));
    }
    const std::optional<Vec3> velocity = fields.vector("velocity", velocity_range);
    const std::optional<Vec3> spin = fields.vector("spin", spin_range);
    if (velocity || spin) {
        const physics::Velocity old = part.velocity(scene, entity);
        check("velocity",
              part.set_velocity(scene, entity, {velocity.value_or(old.linear), spin.value_or(old.angular)}));
    }
    if (auto* rigid = dynamic_cast<RigidPart*>(&part); rigid != nullptr && !entity.fixed) {
        rigid->force = fields.vector("force", force_range).value_or(rigid->force);
    }
    sound::Controls controls = entity.controls;
    read_controls(fields, controls);
    scene.set_controls(entity, controls);
    read_look(script, fields, entity.look);
}

Result<int> set_keys(Script& script, lua_State* lua) {
    const Result<Entity*> self = read_self(script.scene, lua);
    TETRACHORD_TRY(self);
    Fields fields(lua, "'" + (*self)->name + "'", 2);
    for (const auto& apply : script.setters) apply(fields, **self);
    TETRACHORD_TRY(fields.finish());
    return 0;
}

Result<int> set_key(Script& script, lua_State* lua) {
    lua_createtable(lua, 0, 1);
    lua_insert(lua, 2);
    if (lua_isnil(lua, -1)) return Error::of("a property cannot be set to nil", "Check the value's spelling");
    lua_rawset(lua, 2);
    return set_keys(script, lua);
}

Result<int> get_key(Script& script, lua_State* lua) {
    const Result<std::string> key = read_text(lua, 2, "a property's name");
    TETRACHORD_TRY(key);
    const EntityId* id = as_entity(lua, 1);
    if (*key == "exists") {
        lua_pushboolean(lua, static_cast<int>(id != nullptr && script.scene.find(*id) != nullptr));
        return 1;
    }
    if (!key->starts_with("__") && luaL_getmetafield(lua, 1, key->c_str()) != LUA_TNIL) return 1;
    const Result<Entity*> self = read_self(script.scene, lua);
    TETRACHORD_TRY(self);
    if (const auto getter = script.getters.find(*key); getter != script.getters.end()) {
        getter->second(lua, **self);
        return 1;
    }
    std::vector<std::string> keys{"exists", "set", "push", "remove"};
    for (const auto& getter : script.getters) keys.push_back(getter.first);
    return Error::of("an entity has no '" + *key + "'", suggest(*key, keys));
}

Result<int> push_body(Scene& scene, lua_State* lua) {
    const Result<Entity*> self = read_self(scene, lua);
    TETRACHORD_TRY(self);
    const Vec3 centre = (*self)->pose.position;
    const Result<Vec3> impulse = read_vector(lua, 2, "the impulse", force_range);
    TETRACHORD_TRY(impulse);
    const Result<Vec3> point =
        lua_isnoneornil(lua, 3) ? centre : read_vector(lua, 3, "the point", position_range);
    TETRACHORD_TRY(point);
    TETRACHORD_TRY(scene.part(**self).push(scene, **self, *impulse, *point));
    return 0;
}

void define_getters(Script& script) {
    Scene& scene = script.scene;
    const auto vector = [&](const char* key, auto get) {
        script.getters[key] = [get](lua_State* lua, Entity& entity) { push_vector(lua, get(entity)); };
    };
    const auto number = [&](const char* key, auto get) {
        script.getters[key] = [get](lua_State* lua, Entity& entity) { lua_pushnumber(lua, get(entity)); };
    };
    vector("position", [&](Entity& e) { return scene.local_pose(e).position; });
    vector("world_position", [](Entity& e) { return e.pose.position; });
    vector("rotation", [&](Entity& e) { return degrees(eulerAngles(scene.local_pose(e).rotation)); });
    vector("velocity", [&](Entity& e) { return scene.part(e).velocity(scene, e).linear; });
    vector("spin", [&](Entity& e) { return scene.part(e).velocity(scene, e).angular; });
    number("volume", [&](Entity& e) { return scene.part(e).volume(e); });
    number("mass", [&](Entity& e) { return scene.part(e).volume(e) * e.material.density; });
    number("gain", [](Entity& e) { return 20 * std::log10(e.controls.gain); });
    number("pitch", [](Entity& e) { return e.controls.pitch; });
    number("decay", [](Entity& e) { return e.controls.decay; });
    number("brightness", [](Entity& e) { return e.controls.brightness; });
    number("glow", [](Entity& e) { return e.look.glow; });
    number("opacity", [](Entity& e) { return e.look.opacity; });
    script.getters["name"] = [](lua_State* lua, Entity& e) { lua_pushstring(lua, e.name.c_str()); };
    script.getters["parent"] = [](lua_State* lua, Entity& e) { push_entity(lua, e.parent); };
    script.getters["visible"] = [](lua_State* lua, Entity& e) {
        lua_pushboolean(lua, e.look.visible ? 1 : 0);
    };
}

void define_entity_type(Script& script) {
    lua_State* state = script.interpreter.state();
    Scene& scene = script.scene;
    luaL_newmetatable(state, entity_table);
    lua_pushliteral(state, "v");
    lua_setfield(state, -2, "__mode");
    lua_pushvalue(state, -1);
    lua_setmetatable(state, -2);

    luaL_newmetatable(state, entity_type);
    lua_pushboolean(state, 0);
    lua_setfield(state, -2, "__metatable");
    const auto method = [&](const char* name, Binding binding) {
        script.interpreter.push_binding(std::move(binding));
        lua_setfield(state, -2, name);
    };
    method("__index", [&](lua_State* lua) { return get_key(script, lua); });
    method("__newindex", [&](lua_State* lua) { return set_key(script, lua); });
    method("set", [&](lua_State* lua) { return set_keys(script, lua); });
    method("push", [&](lua_State* lua) { return push_body(scene, lua); });
    method("remove", [&](lua_State* lua) -> Result<int> {
        const EntityId* id = as_entity(lua, 1);
        if (id == nullptr) return read_self(scene, lua).error();
        scene.remove(*id);
        return 0;
    });
    method("__tostring", [&](lua_State* lua) -> Result<int> {
        const Result<Entity*> self = read_self(scene, lua);
        lua_pushstring(lua, self ? (*self)->name.c_str() : "a removed entity");
        return 1;
    });
    method("__lt", [](lua_State* lua) -> Result<int> {  // so that table.sort can order them
        const EntityId* a = as_entity(lua, 1);
        const EntityId* b = as_entity(lua, 2);
        if (a == nullptr || b == nullptr)
            return Error::of("an entity is not a number", "Compare one of its properties");
        lua_pushboolean(lua, static_cast<int>(*a < *b));
        return 1;
    });
    lua_settop(state, 0);
}

}  // namespace

void push_entity(lua_State* lua, EntityId id) {
    if (!id) return lua_pushnil(lua);
    luaL_getmetatable(lua, entity_table);
    if (lua_rawgeti(lua, -1, entity_number(id)) == LUA_TNIL) {
        lua_pop(lua, 1);
        new (lua_newuserdatauv(lua, sizeof id, 0)) EntityId(id);
        luaL_setmetatable(lua, entity_type);
        lua_pushvalue(lua, -1);
        lua_rawseti(lua, -3, entity_number(id));
    }
    lua_remove(lua, -2);
}

Result<EntityId> read_entity(const Scene& scene, lua_State* lua, int index, std::string_view what) {
    if (const EntityId* id = as_entity(lua, index)) return *id;
    if (lua_type(lua, index) != LUA_TSTRING) {
        return Error::of(fmt::format("{} cannot be {}", what, describe_value(lua, index)),
                         "Give an entity or its name");
    }
    const std::string name = lua_tostring(lua, index);
    if (const EntityId id = scene.named(name)) return id;
    std::vector<std::string> names;
    for (const EntityId id : scene.entities().first(std::min<std::size_t>(scene.entities().size(), 30))) {
        names.push_back(scene.find(id)->name);
    }
    return Error::of("nothing is named '" + name + "'",
                     names.empty() ? "Make it first" : suggest(name, names));
}

void read_look(Script& script, Fields& fields, Look& look) {
    if (const std::optional<Vec3> colour = fields.colour()) look.colour = colour;
    look.visible = fields.flag("visible").value_or(look.visible);
    look.opacity = fields.number("opacity", {0, 1}).value_or(look.opacity);
    look.glow = fields.number("glow", {0, 1}).value_or(look.glow);
    if (const std::optional<std::string> texture = fields.text("texture")) {
        look.texture = script.resolve(*texture);
        std::error_code ignored;
        if (std::filesystem::is_regular_file(look.texture, ignored)) return;
        fields.fail("texture", "there is no texture " + look.texture.string(),
                    "Check the name and the folder");
    }
}

void read_controls(Fields& fields, sound::Controls& controls) {
    if (const std::optional<double> decibels = fields.number("gain", {-200, 60, " dB"})) {
        controls.gain = static_cast<float>(std::pow(10, *decibels / 20));
    }
    controls.pitch = fields.number("pitch", {1.0 / 64, 64}).value_or(controls.pitch);
    controls.decay = fields.number("decay", {1e-3, 1e3}).value_or(controls.decay);
    controls.brightness =
        fields.number("brightness", {-24, 24, " dB per octave"}).value_or(controls.brightness);
}

Placement::Placement(Script& script, Fields& fields, EntityKind kind, const std::string& default_name) {
    Entity& entity = def.entity;
    entity.kind = kind;
    entity.name = fields.text("name").value_or(default_name);
    if (entity.name.empty()) fields.fail("name", "the name is empty", "Give one, or leave the key out");
    entity.parent =
        fields
            .get("parent", [&](lua_State* lua, int index,
                               const char* key) { return read_entity(script.scene, lua, index, key); })
            .value_or(EntityId{});
    entity.local = {fields.vector("position", position_range).value_or(Vec3(0)),
                    fields.rotation("rotation").value_or(no_rotation)};
    entity.birth = script.callbacks.now();
    lifetime = fields.number("lifetime", {0, 1e9, " s"});
    move = fields.function("move");
    def.origin = script.interpreter.place(fields.lua());
}

Result<int> Placement::add(Script& script, Fields& fields, std::unique_ptr<Part> part) {
    TETRACHORD_TRY(fields.finish());
    def.entity.local.rotation *= turn;
    const Result<EntityId> id = script.scene.add(std::move(def), std::move(part));
    TETRACHORD_TRY(id);
    if (lifetime) script.callbacks.expire(*id, script.callbacks.now() + *lifetime);
    if (move) TETRACHORD_TRY(script.callbacks.guide(fields.lua(), *id, *move, turn));
    push_entity(fields.lua(), *id);
    return 1;
}

void bind_entity(Script& script) {
    define_entity_type(script);
    define_getters(script);
    script.setters.emplace_back(
        [&](Fields& fields, Entity& entity) { apply_common_keys(script, fields, entity); });
    script.interpreter.define("group", [&](lua_State* lua) {
        Fields fields(lua, "group");
        return Placement(script, fields, EntityKind::group, "group")
            .add(script, fields, std::make_unique<Part>());
    });
    script.interpreter.define("find", [&](lua_State* lua) -> Result<int> {
        const Result<std::string> name = read_text(lua, 1, "the name");
        TETRACHORD_TRY(name);
        push_entity(lua, script.scene.named(*name));
        return 1;
    });
}

}  // namespace tetrachord
