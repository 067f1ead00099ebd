// The Lua bindings for the surroundings: the world, the viewpoint, the lights, and what the user is told.
#include <fmt/core.h>

#include "runtime/script/repeatable.hpp"
#include "runtime/script/script.hpp"

namespace tetrachord {
namespace {

constexpr std::size_t max_lights = 16;
constexpr std::int64_t steps_per_print = 10'000;  // so that an endless loop cannot flood the terminal
constexpr std::size_t max_print_bytes = 10'000;

/// The script's eye and ear. Either stands in for the other until both have been given.
struct Viewpoints {
    bool camera_given = false;
    std::optional<Camera> listener;
};

/// A table with no `look_at` keeps facing what it faced.
void read_viewpoint(Fields& fields, Camera& view) {
    const Vec3 faced = view.pose.to_world({0, 0, -view.focus});
    const Vec3 position = fields.vector("position", position_range).value_or(view.pose.position);
    const std::optional<Vec3> target = fields.vector("look_at", position_range);
    if (target == position) fields.fail("look_at", "look_at is the same as position", "Move one of them");
    const bool on_target = distance(position, target.value_or(faced)) < 1e-5F;
    view.aim(position, on_target ? position + Vec3(0, 0, -1) : target.value_or(faced));
}

Result<int> set_listener(Scene& scene, Viewpoints& given, lua_State* lua) {
    Fields fields(lua, "listener");
    Camera view = given.listener.value_or(scene.camera());
    read_viewpoint(fields, view);
    TETRACHORD_TRY(fields.finish());
    given.listener = view;
    scene.set_listener(view.pose);
    if (!given.camera_given) scene.set_camera(view);
    return 0;
}

Result<int> set_or_get_camera(Scene& scene, Viewpoints& given, lua_State* lua) {
    Camera view = scene.camera();
    if (lua_gettop(lua) == 0) {
        lua_createtable(lua, 0, 4);
        push_vector(lua, view.pose.position);
        lua_setfield(lua, -2, "position");
        for (const auto& [key, axis] :
             {std::pair{"forward", Vec3(0, 0, -1)}, {"right", {1, 0, 0}}, {"up", {0, 1, 0}}}) {
            push_vector(lua, view.pose.rotation * axis);
            lua_setfield(lua, -2, key);
        }
        return 1;
    }
    Fields fields(lua, "camera");
    read_viewpoint(fields, view);
    view.field_of_view = fields.number("field_of_view", {1, 150, " degrees"}).value_or(view.field_of_view);
    TETRACHORD_TRY(fields.finish());
    given.camera_given = true;
    scene.set_camera(view);
    return 0;
}

Result<int> get_aim(const Scene& scene, lua_State* lua) {
    const Pose& eye = scene.camera().pose;
    const Vec3 direction =
        scene.aim_direction == Vec3(0) ? eye.rotation * Vec3(0, 0, -1) : normalize(scene.aim_direction);
    push_vector(lua, eye.position);
    push_vector(lua, direction);
    const std::optional<Pick> hit = scene.pick(eye.position, direction);
    hit ? lua_pushnumber(lua, hit->distance) : lua_pushnil(lua);
    return 3;
}

Result<int> add_light(Scene& scene, lua_State* lua) {
    Fields fields(lua, "light");
    Light light;
    const std::optional<Vec3> position = fields.vector("position", position_range);
    const std::optional<Vec3> direction = fields.vector("direction", position_range);
    light.colour = fields.colour().value_or(light.colour);
    light.intensity = fields.number("intensity", {0, 1e6}).value_or(light.intensity);
    TETRACHORD_TRY(fields.finish());
    if (position.has_value() == direction.has_value() || (direction && !(length(*direction) > 0))) {
        return Error::of("a light needs either a position or a direction",
                         "Give position = { 0, 2, 0 } for a lamp, or direction = { 0, -1, 0 } for a sun");
    }
    if (scene.lights.size() == max_lights) {
        return Error::of(fmt::format("the scene has more than {} lights", max_lights), "Use fewer");
    }
    light.kind = position ? Light::Kind::point : Light::Kind::sun;
    light.position = position.value_or(light.position);
    light.direction = normalize(direction.value_or(light.direction));
    scene.lights.push_back(light);
    return 0;
}

Result<int> set_or_get_gravity(Scene& scene, lua_State* lua) {
    if (lua_gettop(lua) == 0) {
        push_vector(lua, scene.tuning.gravity);
        return 1;
    }
    const Result<Vec3> gravity = read_vector(lua, 1, "gravity", {-500, 500, " m/s^2"});
    TETRACHORD_TRY(gravity);
    scene.tuning.gravity = *gravity;
    return 0;
}

Result<int> set_gain(Scene& scene, lua_State* lua) {
    Fields fields(lua, "gain");
    fields.require("db", "-6");
    const std::optional<double> decibels = fields.number("db", {-120, 100, " dB"});
    TETRACHORD_TRY(fields.finish());
    scene.gain_db = static_cast<float>(*decibels);
    return 0;
}

Result<int> set_physics(Scene& scene, lua_State* lua) {
    Fields fields(lua, "physics");
    physics::WorldSettings settings = scene.world().settings();
    settings.sub_steps =
        fields.whole_number("sub_steps", {1, physics::max_sub_steps}).value_or(settings.sub_steps);
    settings.sleeping = fields.flag("sleeping").value_or(settings.sleeping);
    TETRACHORD_TRY(fields.finish());
    TETRACHORD_TRY(scene.configure(settings));
    return 0;
}

Result<int> set_caption(Scene& scene, lua_State* lua) {
    const Result<std::string> text = read_text(lua, 1, "the caption");
    TETRACHORD_TRY(text);
    scene.caption = *text;
    return 0;
}

Result<int> load_materials(Script& script, lua_State* lua) {
    const Result<std::string> name = read_text(lua, 1, "the file of materials");
    TETRACHORD_TRY(name);
    if (const Status loaded =
            script.materials.load(script.material_files.emplace_back(script.resolve(*name)));
        !loaded) {
        return Error::of(loaded.error().place + ": " + loaded.error().fault, loaded.error().remedy);
    }
    return 0;
}

Result<int> print_values(Script& script, lua_State* lua) {
    std::string line;
    for (int i = 1, count = lua_gettop(lua); i <= count && line.size() < max_print_bytes; ++i) {
        line += i > 1 ? "\t" : "";
        line += std::string_view(push_text_of(lua, i)).substr(0, max_print_bytes);
        lua_pop(lua, 1);
    }
    script.interpreter.charge(steps_per_print + 10 * std::ssize(line));
    if (script.options.print) script.options.print(line);
    return 0;
}

void define_options(Script& script) {
    lua_State* lua = script.interpreter.state();
    lua_createtable(lua, 0, 2);
    lua_pushinteger(lua, static_cast<lua_Integer>(script.options.seed));
    lua_setfield(lua, -2, "seed");
    if (!script.options.mesh.empty()) {
        lua_pushstring(lua, std::filesystem::absolute(script.options.mesh).string().c_str());
        lua_setfield(lua, -2, "mesh");
    }
    lua_setglobal(lua, "options");
}

}  // namespace

void bind_world(Script& script) {
    Interpreter& interpreter = script.interpreter;
    Scene& scene = script.scene;
    const auto given = std::make_shared<Viewpoints>();
    interpreter.define("listener",
                       [&scene, given](lua_State* lua) { return set_listener(scene, *given, lua); });
    interpreter.define("camera",
                       [&scene, given](lua_State* lua) { return set_or_get_camera(scene, *given, lua); });
    interpreter.define("aim", [&](lua_State* lua) { return get_aim(scene, lua); });
    interpreter.define("light", [&](lua_State* lua) { return add_light(scene, lua); });
    interpreter.define("gravity", [&](lua_State* lua) { return set_or_get_gravity(scene, lua); });
    interpreter.define("gain", [&](lua_State* lua) { return set_gain(scene, lua); });
    interpreter.define("physics", [&](lua_State* lua) { return set_physics(scene, lua); });
    interpreter.define("caption", [&](lua_State* lua) { return set_caption(scene, lua); });
    interpreter.define("materials", [&](lua_State* lua) { return load_materials(script, lua); });
    interpreter.define("print", [&](lua_State* lua) { return print_values(script, lua); });
    define_options(script);
}

}  // namespace tetrachord
