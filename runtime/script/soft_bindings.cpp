// The Lua bindings of soft bodies: the three kinds of `body`, explicit networks, and `soft_physics`.
#include <fmt/core.h>

#include "runtime/scene/components/soft_part.hpp"
#include "runtime/scene/components/soft_system.hpp"
#include "runtime/script/script.hpp"

namespace tetrachord {

namespace soft = physics::soft;

namespace {

// A soft body is cooked coarsely unless it asks otherwise, since its cost grows faster than its tets.
// With 400, a block sags up to 15% too little, and a ball bounces off with twice the stray spin.
constexpr int soft_tets = 600;
constexpr int hollow_tets = 800;
// A mesh has fewer than 7 tets to a node, so no lattice of more is within the limit on nodes.
constexpr int most_soft_tets = 7 * soft::max_nodes;
constexpr int soft_modes = 40;  // they only lend their radiation to the springs
constexpr double soft_tolerance = 0.03;

constexpr float default_particle_radius = 0.01F;  // m
constexpr double default_particle_mass = 0.1;     // kg
constexpr double default_spring_stiffness = 1e3;  // N/m

void read_parameters(Fields& fields, soft::Parameters& parameters) {
    parameters.stiffness =
        fields.number("stiffness", {1 / soft::max_factor, soft::max_factor}).value_or(parameters.stiffness);
    parameters.damping = fields.number("damping", {0, soft::max_factor}).value_or(parameters.damping);
    parameters.pressure = fields.number("pressure", {-soft::max_pressure, soft::max_pressure, " Pa"})
                              .value_or(parameters.pressure);
}

std::optional<EntityId> read_entity_key(Script& script, Fields& fields, const char* key) {
    return fields.get(key, [&](lua_State* lua, int index, const char* what) {
        return read_entity(script.scene, lua, index, what);
    });
}

Result<Pin> read_pin(Script& script, lua_State* lua, int index) {
    if (!lua_istable(lua, index) || lua_rawlen(lua, index) > 0) {
        const Result<Vec3> point = read_vector(lua, index, "a pin", position_range);
        TETRACHORD_TRY(point);
        return Pin{{*point, *point}};
    }
    Fields fields(lua, "a pin", index);
    const std::optional<Vec3> at = fields.vector("at", position_range);
    const std::optional<Vec3> lower = fields.vector("min", position_range);
    const std::optional<Vec3> upper = fields.vector("max", position_range);
    const EntityId to = read_entity_key(script, fields, "to").value_or(EntityId{});
    TETRACHORD_TRY(fields.finish());
    if (at && !lower && !upper) return Pin{{*at, *at}, to};
    if (!at && lower && upper) return Pin{{min(*lower, *upper), max(*lower, *upper)}, to};
    return Error::of("a pin needs either a point or a box", "Give at = { x, y, z }, or both min and max");
}

std::optional<std::vector<Pin>> read_pins(Script& script, Fields& fields) {
    return fields.get(
        "pins", [&](lua_State* lua, int index, const char* /*key*/) -> Result<std::vector<Pin>> {
            const Error no_list =
                Error::of("pins must be a list", "Write pins = { { 0, 1, 0 } }, with two pairs of braces");
            if (!lua_istable(lua, index)) return no_list;
            std::vector<Pin> pins;
            for (lua_pushnil(lua); lua_next(lua, index) != 0; lua_pop(lua, 1)) {
                const bool listed = lua_isinteger(lua, -2) != 0 && lua_istable(lua, -1);
                const Result<Pin> pin = listed ? read_pin(script, lua, lua_gettop(lua)) : no_list;
                if (!pin) {
                    lua_settop(lua, index);
                    return pin.error();
                }
                pins.push_back(*pin);
            }
            return pins;
        });
}

SoftDef read_soft(Fields& fields, const BodyKeys& body) {
    using enum BodyKeys::Sound;
    return {.velocity = body.velocity,
            .surface = body.surface,
            .sound = body.sound == springs
                         ? sound::SoftSound::springs
                         : (body.sound == modes ? sound::SoftSound::modes : sound::SoftSound::automatic),
            .travel_delay = fields.flag("travel_delay").value_or(false)};
}

/// A soft shape is made with its cavity, so that its wall is drawn too. A mesh is left to the cook.
void read_wall(Fields& fields, Recipe& recipe) {
    Primitive* primitive = std::get_if<Primitive>(&recipe.source);
    const std::optional<double> wall =
        primitive != nullptr ? fields.number("wall", size_range) : std::nullopt;
    if (!wall) return;
    std::erase_if(recipe.flags, [](const std::string& flag) { return flag.starts_with("--wall="); });
    if (2.2 * *wall > std::min({primitive->sides.x, primitive->sides.y, primitive->sides.z})) {
        fields.fail("wall", "the wall leaves no cavity", "Make it thinner, or leave it out");
    } else {
        primitive->wall = *wall;
    }
}

/// Refuses a lattice that is too fine as soon as that can be known: from its budget, or else once it is
/// meshed.
void limit_lattice(Fields& fields, Recipe& recipe) {
    if (recipe.cooked_source() == nullptr && !fields.has("tets")) return;
    recipe.max_nodes = soft::max_nodes;
    const int tets = fields.whole_number("tets", {1, 1e6}).value_or(0);
    if (tets <= most_soft_tets) return;
    fields.fail("tets",
                fmt::format("a soft body cannot have more than {} nodes, and {} tets need more",
                            soft::max_nodes, tets),
                "Use fewer: a node serves about 3 tets in a thin shape, and 5 in a stout one");
}

std::unique_ptr<Part> make_soft(Script& script, Fields& fields, BodyKeys& body, soft::Kind kind) {
    Entity& entity = body.placement.def.entity;
    Recipe& recipe = *body.placement.def.recipe;
    entity.kind = EntityKind::soft;
    for (const char* key : {"fixed", "move", "clamp"}) {
        if (fields.has(key) && (entity.fixed || key == std::string_view("clamp")))
            fields.fail(key, fmt::format("a soft body cannot take `{}`", key), "Hold part of it with pins");
    }
    if (body.particle) fields.fail("shape", "a particle cannot be soft", "Use shape = \"sphere\"");
    read_wall(fields, recipe);
    if (kind != soft::Kind::particles) limit_lattice(fields, recipe);  // particles lie on a grid of their own
    if (recipe.cooked_source() == nullptr) {
        if (!fields.has("material")) recipe.material = *script.materials.find("rubber");
        if (!fields.has("tets"))
            recipe.flags.push_back(
                fmt::format("--tets={}", fields.has("wall") || fields.has("mass") ? hollow_tets : soft_tets));
        if (!fields.has("tolerance")) recipe.flags.push_back(fmt::format("--tolerance={}", soft_tolerance));
        if (!fields.has("modes")) recipe.flags.push_back(fmt::format("--modes={}", soft_modes));
    }
    SoftDef def = read_soft(fields, body);
    def.kind = kind;
    if (kind == soft::Kind::particles)
        def.orthotropy = fields.vector("orthotropy", {1e-3, 1e3}).value_or(Vec3(1));
    auto part = std::make_unique<SoftPart>(std::move(def));
    read_parameters(fields, part->parameters);
    std::ignore =
        part->set_pins(script.scene, entity, read_pins(script, fields).value_or(std::vector<Pin>()));
    return part;
}

/// The network that new particles join, and whether a spring is traced yet.
struct Placing {
    EntityId network;
    bool traced = false;
};

/// Null once the network has started, or gone.
NetworkPart* open_network(Scene& scene, EntityId id) {
    const Entity* entity = scene.find(id);
    auto* part = entity != nullptr ? dynamic_cast<NetworkPart*>(&scene.part(*entity)) : nullptr;
    return part != nullptr && !part->body() ? part : nullptr;
}

Result<int> add_network(Script& script, Placing& placing, lua_State* lua) {
    constexpr std::array<std::string_view, 4> sounds{"auto", "springs", "modes", "none"};
    Fields fields(lua, "network", lua_gettop(lua));
    BodyKeys body{Placement(script, fields, EntityKind::soft, "network")};
    if (body.placement.move)
        fields.fail("move", "a network cannot take `move`", "Anchor a particle to a body that moves");
    Entity& entity = body.placement.def.entity;
    entity.material = *script.materials.find("rubber");
    body.velocity = {fields.vector("velocity", velocity_range).value_or(Vec3(0)),
                     fields.vector("spin", spin_range).value_or(Vec3(0))};
    body.surface.friction = fields.number("friction", {0, 10});
    body.sound = static_cast<BodyKeys::Sound>(fields.choice("sound", sounds).value_or(0));
    body.surface.silent = body.sound == BodyKeys::Sound::none;
    read_look(script, fields, entity.look);
    read_controls(fields, entity.controls);
    auto part = std::make_unique<NetworkPart>(
        read_soft(fields, body), fields.number("radius", size_range).value_or(default_particle_radius));
    read_parameters(fields, part->parameters);
    TETRACHORD_TRY(body.placement.add(script, fields, std::move(part)));
    placing.network = *read_entity(script.scene, lua, -1, "the network");
    return 1;
}

Result<int> add_particle(Script& script, Placing& placing, lua_State* lua) {
    Fields fields(lua, "particle");
    fields.require("position", "{ 0, 1, 0 }");
    EntityDef def{.entity = {.name = fields.text("name").value_or("particle"), .kind = EntityKind::soft}};
    def.entity.local.position = fields.vector("position", position_range).value_or(Vec3(0));
    NetworkPart::Particle particle{
        .mass = static_cast<float>(fields.number("mass", {1e-9, 1e9, " kg"}).value_or(default_particle_mass)),
        .velocity = fields.vector("velocity", velocity_range).value_or(Vec3(0)),
        .pinned = fields.flag("pinned").value_or(false),
        .anchor = read_entity_key(script, fields, "anchor").value_or(EntityId{})};
    TETRACHORD_TRY(fields.finish());
    if (open_network(script.scene, placing.network) == nullptr) {
        lua_newtable(lua);
        TETRACHORD_TRY(add_network(script, placing, lua));
    }
    NetworkPart& network = *open_network(script.scene, placing.network);
    if (network.particles.size() == soft::max_nodes)
        return Error::of(fmt::format("a network cannot have more than {} particles", soft::max_nodes),
                         "Start another");
    const Result<EntityId> id = script.scene.add(
        std::move(def), std::make_unique<ParticlePart>(placing.network, network.particles.size()));
    TETRACHORD_TRY(id);
    particle.entity = *id;
    network.particles.push_back(particle);
    push_entity(lua, *id);
    return 1;
}

/// The open network that all the particles belong to. Their places in it go into `nodes`.
Result<NetworkPart*> common_network(Scene& scene, std::span<const EntityId> ids, std::vector<Index>& nodes) {
    NetworkPart* common = nullptr;
    for (const EntityId id : ids) {
        const Entity* entity = scene.find(id);
        const auto* particle =
            entity != nullptr ? dynamic_cast<ParticlePart*>(&scene.part(*entity)) : nullptr;
        if (particle == nullptr)
            return Error::of("springs and faces join particles alone",
                             "To reach a body, join a particle that has anchor = that body");
        NetworkPart* network = open_network(scene, particle->network);
        if (network == nullptr)
            return Error::of("the particle's network has already started",
                             "Place all of a network at one time");
        if (common != nullptr && network != common)
            return Error::of("the particles belong to different networks", "Place them in one");
        if (std::ranges::count(nodes, particle->node) > 0)
            return Error::of("a particle is named twice", "Give different ones");
        common = network;
        nodes.push_back(particle->node);
    }
    return common;
}

Result<int> add_spring(Script& script, Placing& placing, lua_State* lua) {
    Fields fields(lua, "spring");
    fields.require("from", "a");
    fields.require("to", "b");
    const std::array ends{read_entity_key(script, fields, "from").value_or(EntityId{}),
                          read_entity_key(script, fields, "to").value_or(EntityId{})};
    SoftNetwork::Spring spring;
    spring.rest_length = fields.number("length", {0, size_range.highest, " m"}).value_or(-1);
    spring.stiffness = fields.number("stiffness", {0, 1e12, " N/m"}).value_or(default_spring_stiffness);
    spring.damper = fields.number("damping", {0, 1e9, " N s/m"}).value_or(0);
    const bool traced = fields.flag("trace").value_or(false);
    if (traced && std::exchange(placing.traced, true))
        fields.fail("trace", "another spring is already traced", "Trace one at a time");
    TETRACHORD_TRY(fields.finish());
    std::vector<Index> nodes;
    const Result<NetworkPart*> network = common_network(script.scene, ends, nodes);
    TETRACHORD_TRY(network);
    std::vector<SoftNetwork::Spring>& springs = (*network)->network_def.springs;
    if (springs.size() == soft::max_springs)
        return Error::of(fmt::format("a network cannot have more than {} springs", soft::max_springs),
                         "Use fewer");
    if (traced) (*network)->traced = springs.size();
    spring.ends = {nodes[0], nodes[1]};
    springs.push_back(spring);
    return 0;
}

Result<int> add_face(Script& script, lua_State* lua) {
    const std::size_t count = lua_istable(lua, 1) ? lua_rawlen(lua, 1) : 0;
    if (count < 3 || count > 4)
        return Error::of("a face needs three or four particles",
                         "Write face { a, b, c }, anticlockwise from outside");
    std::vector<EntityId> corners;
    for (std::size_t i = 1; i <= count; ++i) {
        lua_rawgeti(lua, 1, static_cast<lua_Integer>(i));
        const Result<EntityId> corner = read_entity(script.scene, lua, lua_gettop(lua), "a face's corner");
        TETRACHORD_TRY(corner);
        corners.push_back(*corner);
    }
    std::vector<Index> nodes;
    const Result<NetworkPart*> network = common_network(script.scene, corners, nodes);
    TETRACHORD_TRY(network);
    std::vector<Triangle>& faces = (*network)->network_def.faces;
    if (faces.size() >= soft::max_springs) return Error::of("the network has too many faces", "Use fewer");
    for (std::size_t i = 2; i < count; ++i) faces.push_back({nodes[0], nodes[i - 1], nodes[i]});
    return 0;
}

Result<int> set_soft_physics(Scene& scene, lua_State* lua) {
    constexpr std::array<std::string_view, 3> integrators{"implicit_euler", "bdf2", "implicit_midpoint"};
    soft::World& world = scene.system<SoftSystem>().world();
    soft::Settings settings = world.settings();
    Fields fields(lua, "soft_physics");
    if (const std::optional<std::size_t> choice = fields.choice("integrator", integrators))
        settings.integrator = static_cast<soft::Integrator>(*choice);
    settings.sub_steps =
        fields.whole_number("sub_steps", {0, soft::max_soft_sub_steps}).value_or(settings.sub_steps);
    TETRACHORD_TRY(fields.finish());
    TETRACHORD_TRY(world.configure(settings));
    return 0;
}

void define_soft_properties(Script& script) {
    const auto soft_part = [&](const Entity& entity) {
        return dynamic_cast<SoftPart*>(&script.scene.part(entity));
    };
    for (const auto& [key, member] : {std::pair{"stiffness", &soft::Parameters::stiffness},
                                      {"damping", &soft::Parameters::damping},
                                      {"pressure", &soft::Parameters::pressure}}) {
        script.getters[key] = [soft_part, field = member](lua_State* lua, Entity& entity) {
            const SoftPart* part = soft_part(entity);
            lua_pushnumber(lua, (part != nullptr ? part->parameters : soft::Parameters{}).*field);
        };
    }
    script.getters["total_pressure"] = [&script, soft_part](lua_State* lua, Entity& entity) {
        const SoftPart* part = soft_part(entity);
        lua_pushnumber(lua, part != nullptr ? part->tuned(script.scene).pressure : 0);
    };
    script.getters["mass"] = [soft_part, others = script.getters["mass"]](lua_State* lua, Entity& entity) {
        const SoftPart* part = soft_part(entity);
        part != nullptr && part->body() ? lua_pushnumber(lua, part->mass()) : others(lua, entity);
    };
    script.setters.emplace_back([&script, soft_part](Fields& fields, Entity& entity) {
        SoftPart* part = soft_part(entity);
        if (part == nullptr) return;
        read_parameters(fields, part->parameters);
        if (std::optional<std::vector<Pin>> pins = read_pins(script, fields)) {
            if (const Status pinned = part->set_pins(script.scene, entity, *std::move(pins)); !pinned)
                fields.fail("pins", pinned.error());
        }
    });
}

}  // namespace

void bind_soft(Script& script) {
    for (const auto& [name, kind] : {std::pair{"soft", soft::Kind::springs},
                                     {"shape_matched", soft::Kind::shape_matched},
                                     {"particles", soft::Kind::particles}}) {
        script.body_kinds[name] = [&script, chosen = kind](Fields& fields, BodyKeys& body) {
            return make_soft(script, fields, body, chosen);
        };
    }
    define_soft_properties(script);
    const auto placing = std::make_shared<Placing>();
    Interpreter& interpreter = script.interpreter;
    interpreter.define("network", [&script, placing](lua_State* lua) {
        if (lua_gettop(lua) == 0) lua_newtable(lua);
        return add_network(script, *placing, lua);
    });
    interpreter.define("particle",
                       [&script, placing](lua_State* lua) { return add_particle(script, *placing, lua); });
    interpreter.define("spring",
                       [&script, placing](lua_State* lua) { return add_spring(script, *placing, lua); });
    interpreter.define("face", [&](lua_State* lua) { return add_face(script, lua); });
    interpreter.define("soft_physics", [&](lua_State* lua) { return set_soft_physics(script.scene, lua); });
}

}  // namespace tetrachord
