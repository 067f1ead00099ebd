// The Lua bindings for water: water, tap and bubble.
#include "runtime/scene/components/water_parts.hpp"
#include "runtime/scene/components/water_system.hpp"
#include "runtime/script/script.hpp"
#include "runtime/sound/engine.hpp"

namespace tetrachord {
namespace {

namespace water = physics::water;

constexpr Range water_velocity_range{-water::max_water_speed, water::max_water_speed, " m/s"};
constexpr Range flow_range{0, 1e4, " m^3/s"};
constexpr Range particle_range{1, water::max_particles};

/// Reads what a block and a tap share, and adds the entity.
Result<int> add_liquid(Script& script, Fields& fields, Placement& placement, std::unique_ptr<Part> part) {
    read_look(script, fields, placement.def.entity.look);
    read_controls(fields, placement.def.entity.controls);
    WaterSystem& system = script.scene.system<WaterSystem>();
    water::Settings liquid = system.settings();
    liquid.spacing = fields.number("spacing", {0.001, water::max_spacing, " m"}).value_or(liquid.spacing);
    liquid.density = fields.number("density", {10, 30000, " kg/m^3"}).value_or(liquid.density);
    liquid.viscosity = fields.number("viscosity", {0, 100, " Pa s"}).value_or(liquid.viscosity);
    liquid.surface_tension =
        fields.number("surface_tension", {0, 1, " N/m"}).value_or(liquid.surface_tension);
    liquid.capacity = fields.whole_number("capacity", particle_range).value_or(liquid.capacity);
    liquid.threads = fields.whole_number("threads", {0, water::max_threads}).value_or(liquid.threads);
    liquid.sleeping = fields.flag("sleeping").value_or(liquid.sleeping);
    TETRACHORD_TRY(fields.finish());
    TETRACHORD_TRY(system.choose(liquid));
    return placement.add(script, fields, std::move(part));
}

Result<int> add_block(Script& script, lua_State* lua) {
    Fields fields(lua, "water");
    Placement placement(script, fields, EntityKind::water, "water");
    for (const char* key : {"rotation", "move"}) {
        if (fields.has(key))
            fields.fail(key, "a block of water cannot be turned or guided", "Leave the key out");
    }
    BlockPart::Def def;
    def.vessel =
        fields
            .get("inside", [&](lua_State* state, int index,
                               const char* key) { return read_entity(script.scene, state, index, key); })
            .value_or(EntityId{});
    if (!fields.has("inside") || fields.has("min") || fields.has("max")) {
        fields.require("min", "{ -0.1, 0, -0.1 }");
        fields.require("max", "{ 0.1, 0.1, 0.1 }");
        def.bounds = {fields.vector("min", position_range).value_or(Vec3(0)),
                      fields.vector("max", position_range).value_or(Vec3(0))};
    }
    def.level = fields.number("level", position_range);
    def.velocity = fields.vector("velocity", water_velocity_range).value_or(Vec3(0));
    return add_liquid(script, fields, placement, std::make_unique<BlockPart>(def));
}

Result<int> add_tap(Script& script, lua_State* lua) {
    Fields fields(lua, "tap");
    Placement placement(script, fields, EntityKind::water, "tap");
    water::Tap tap;
    tap.velocity = fields.vector("velocity", water_velocity_range).value_or(tap.velocity);
    tap.flow = fields.number("flow", flow_range).value_or(tap.flow);
    tap.limit = fields.whole_number("limit", particle_range).value_or(tap.limit);
    const std::optional<double> seconds = fields.number("duration", {0, 1e9, " s"});
    return add_liquid(script, fields, placement, std::make_unique<TapPart>(tap, seconds));
}

Result<int> sound_bubble(Script& script, lua_State* lua) {
    Fields fields(lua, "bubble");
    Bubble bubble;
    bubble.radius = fields.number("radius", {1e-4, 0.15, " m"}).value_or(bubble.radius);
    bubble.position = fields.vector("position", position_range).value_or(bubble.position);
    bubble.depth = fields.number("depth", {0, 1e4, " m"}).value_or(bubble.depth);
    bubble.wall_speed = fields.number("wall_speed", {0, 100, " m/s"}).value_or(bubble.wall_speed);
    TETRACHORD_TRY(fields.finish());
    Scene& scene = script.scene;
    const Frame now = std::llround(script.callbacks.now() * scene.engine().settings().sample_rate);
    bubble.start = std::max(scene.clock(), scene.heard_at(now));
    scene.engine().post({}, bubble);
    ++scene.tally.bubbles;
    return 0;
}

}  // namespace

void bind_water(Script& script) {
    Scene& scene = script.scene;
    script.interpreter.define("water", [&](lua_State* lua) { return add_block(script, lua); });
    script.interpreter.define("tap", [&](lua_State* lua) { return add_tap(script, lua); });
    script.interpreter.define("bubble", [&](lua_State* lua) { return sound_bubble(script, lua); });
    script.getters["flow"] = [&](lua_State* lua, Entity& entity) {
        const auto* tap = dynamic_cast<const TapPart*>(&scene.part(entity));
        lua_pushnumber(lua, tap != nullptr ? tap->flow() : 0);
    };
    script.setters.emplace_back([&](Fields& fields, Entity& entity) {
        auto* tap = dynamic_cast<TapPart*>(&scene.part(entity));
        const std::optional<double> flow = tap != nullptr ? fields.number("flow", flow_range) : std::nullopt;
        if (const Status set = flow ? tap->set_flow(scene, entity, *flow) : Status{}; !set)
            fields.fail("flow", set.error());
    });
}

}  // namespace tetrachord
