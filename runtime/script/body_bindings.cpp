// The Lua bindings that need an asset: body, preload and ground.
#include <fmt/core.h>

#include <cmath>

#include "formats/os/text.hpp"
#include "runtime/scene/components/ground.hpp"
#include "runtime/script/script.hpp"
#include "runtime/sound/profile.hpp"
#include "runtime/sound/wav.hpp"

namespace tetrachord {
namespace {

constexpr std::array<std::string_view, 5> shape_names{"sphere", "box", "cylinder", "capsule", "particle"};
constexpr std::array<std::string_view, 4> kind_names{"rigid", "soft", "shape_matched", "particles"};
constexpr std::array<std::string_view, 4> sound_names{"auto", "springs", "modes", "none"};
constexpr std::string_view ground_material = "stone";
constexpr float default_side = 0.1F;        // m
constexpr float default_particle = 0.005F;  // m

Result<Material> read_material_table(Script& script, lua_State* lua, int index) {
    Fields fields(lua, "material", index);
    const std::optional<std::string> base = fields.text("base");
    Material material{.contact_loss = default_contact_loss};
    if (base) material = fields.keep("base", script.materials.find(*base)).value_or(material);
    material.name = fields.text("name").value_or(base ? material.name : "custom");
    material.colour = fields.colour().value_or(material.colour);
    if (fields.has("loss")) material.alpha = material.beta = 0;  // as --loss does
    for (const char* key : {"density", "young", "poisson", "cross_young_ratio", "shear_ratio", "loss",
                            "alpha", "beta", "friction", "restitution", "contact_loss", "rolling_resistance",
                            "roughness", "roughness_slope", "shine", "metallic"}) {
        const std::optional<double> value = fields.number(key, {-HUGE_VAL, HUGE_VAL});
        if (const Status set = value ? set_property(material, key, *value) : Status{}; !set)
            fields.fail(key, set.error());
    }
    if (!base && !(fields.has("density") && fields.has("young") && fields.has("poisson"))) {
        fields.fail("material", "the material has no base",
                    "Add base = \"steel\", or give density, young and poisson");
    }
    TETRACHORD_TRY(fields.finish());
    return material;
}

/// `size` as it was given: one side, or three.
struct Size {
    std::optional<double> longest;
    std::optional<Vec3> sides;
};

Size read_size(Fields& fields) {
    const auto read = [](lua_State* lua, int index, const char* key) -> Result<Size> {
        if (lua_istable(lua, index)) {
            const Result<Vec3> sides = read_vector(lua, index, key, size_range);
            TETRACHORD_TRY(sides);
            return Size{.sides = *sides};
        }
        const Result<double> longest = read_number(lua, index, key, size_range);
        TETRACHORD_TRY(longest);
        return Size{.longest = *longest};
    };
    return fields.get("size", read).value_or(Size{});
}

/// A cylinder or a capsule that is round about x or z is made upright, and turned.
Primitive make_primitive(Primitive::Form form, Vec3 sides, Quat& turn) {
    const bool axial = form == Primitive::Form::cylinder || form == Primitive::Form::capsule;
    if (!axial || sides.x == sides.z) return {form, sides};
    const auto quarter = static_cast<float>(pi / 2);
    if (sides.y == sides.z) {
        turn = angleAxis(-quarter, Vec3(0, 0, 1));
        std::swap(sides.x, sides.y);
    } else if (sides.y == sides.x) {
        turn = angleAxis(quarter, Vec3(1, 0, 0));
        std::swap(sides.y, sides.z);
    }
    return {form, sides};
}

void read_primitive(Fields& fields, std::size_t shape, const Size& size, BodyKeys& body) {
    body.particle = shape_names.at(shape) == "particle";
    const auto form = body.particle ? Primitive::Form::sphere : static_cast<Primitive::Form>(shape);
    Vec3 sides(size.longest.value_or(body.particle ? default_particle : default_side));
    if (form == Primitive::Form::capsule) sides *= Vec3(0.5F, 1, 0.5F);
    body.primitive = make_primitive(form, size.sides.value_or(sides), body.placement.turn);
    if (body.particle && !body.primitive->regular()) {
        fields.fail("size", "a particle is round", "Give its size as one number");
    }
    body.placement.def.recipe->source = *body.primitive;
}

void read_mesh(Script& script, Fields& fields, const std::string& mesh, const Size& size, Recipe& recipe) {
    const Path file = script.resolve(mesh);
    recipe.source = file;
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(file, ignored)) {
        fields.fail("mesh", "there is no mesh " + file.string(),
                    "Check the name; it is relative to the script");
    }
    if (size.sides) {
        fields.fail("size", "a mesh keeps its proportions", "Give its size as one number, the longest side");
    }
    if (size.longest) recipe.flags.push_back(fmt::format("--size={}", *size.longest));
    if (size.longest && fields.has("units"))
        fields.fail("units", "size and units both set the scale", "Keep one of them");
}

/// Reads the shape, its material, and how it is cooked. Returns a name for a body that is given none.
std::string read_recipe(Script& script, Fields& fields, BodyKeys& body) {
    Recipe& recipe = body.placement.def.recipe.emplace();
    const std::optional<std::string> mesh = fields.text("mesh");
    const std::optional<std::size_t> shape = fields.choice("shape", shape_names);
    const Size size = read_size(fields);
    if (fields.has("mesh") == fields.has("shape")) {
        fields.fail("shape", "a body needs either a mesh or a shape",
                    "Give mesh = \"bowl.obj\" or shape = \"sphere\"");
    }
    if (shape) read_primitive(fields, *shape, size, body);
    if (mesh) read_mesh(script, fields, *mesh, size, recipe);
    read_cook_keys(fields, recipe);
    if (const std::optional<std::string> recording = fields.text("match"))
        recipe.recording = script.resolve(*recording);
    if (fields.has("wall") && fields.has("mass"))
        fields.fail("mass", "mass and wall both set the wall", "Keep one of them");
    if (mesh && fields.has("parts")) {
        for (const Path& file : script.material_files)
            recipe.flags.push_back("--materials=" + std::filesystem::absolute(file).string());
    }
    recipe.material = read_material_key(script, fields);
    if (!recipe.material && !mesh) recipe.material = *script.materials.find(default_material);
    return mesh ? Path(*mesh).stem().string() : std::string(shape_names.at(shape.value_or(0)));
}

Result<std::shared_ptr<const sound::Profile>> load_profile(Script& script, const Path& file, double speed) {
    std::shared_ptr<const sound::Profile>& profile = script.profiles[{file, speed}];
    if (profile) return profile;
    const Result<std::shared_ptr<const sound::Clip>> clip = script.clip(file);
    TETRACHORD_TRY(clip);
    const Result<std::shared_ptr<const sound::Profile>> made = sound::Profile::recorded(**clip, speed);
    if (!made) return Error::of(file.string() + ": " + made.error().fault, made.error().remedy);
    return profile = *made;
}

SurfaceDef read_surface(Script& script, Fields& fields) {
    SurfaceDef surface;
    surface.friction = fields.number("friction", {0, 10});
    surface.restitution = fields.number("restitution", {0, 1});
    surface.rolling_resistance = fields.number("rolling_resistance", {0, 1});
    const double speed = fields.number("roughness_speed", {1e-3, 100, " m/s"}).value_or(0.25);
    if (const std::optional<std::string> recording = fields.text("roughness")) {
        surface.roughness = fields.keep("roughness", load_profile(script, script.resolve(*recording), speed))
                                .value_or(nullptr);
    }
    return surface;
}

std::unique_ptr<Part> make_rigid(Fields& fields, BodyKeys& body) {
    if (body.sound == BodyKeys::Sound::springs) {
        fields.fail("sound", "a rigid body is too stiff to sound through springs",
                    "Use sound = \"modes\", or kind = \"soft\" with a soft material");
    }
    if (fields.number("pressure", {-1e12, 1e12, " Pa"}).value_or(0) != 0) {
        fields.fail("pressure", "a rigid body cannot be inflated", "Add kind = \"soft\"");
    }
    EntityDef& def = body.placement.def;
    def.recipe->silent = body.surface.silent && !fields.has("wall") && !fields.has("mass");
    const bool at_rest = fields.flag("at_rest").value_or(false);
    if (at_rest && (body.velocity.linear != Vec3(0) || body.velocity.angular != Vec3(0)))
        fields.fail("at_rest", "a body that starts at rest cannot have a velocity or a spin",
                    "Keep one of them");
    const bool guided = body.placement.move || def.entity.parent;
    return std::make_unique<RigidPart>(
        RigidDef{body.primitive, body.particle, guided, body.velocity, body.surface, at_rest},
        def.entity.fixed);
}

void read_origin(Fields& fields, Placement& placement) {
    const std::optional<Vec3> origin = fields.vector("origin", position_range);
    if (!origin) return;
    if (fields.has("position") || placement.move) {
        fields.fail("origin", "origin cannot go with position or move, which place the centre of mass",
                    "Keep one of them");
    }
    placement.def.entity.local.position = *origin;
    placement.def.by_source_origin = true;
}

/// `preload` takes all that `body` does, so that one table can serve both.
Result<int> add_body(Script& script, lua_State* lua, bool preloading) {
    Fields fields(lua, preloading ? "preload" : "body");
    BodyKeys body{Placement(script, fields, EntityKind::rigid, "body")};
    Entity& entity = body.placement.def.entity;
    const std::string shape_name = read_recipe(script, fields, body);
    if (!fields.has("name")) entity.name = shape_name;
    read_origin(fields, body.placement);
    entity.fixed = fields.flag("fixed").value_or(body.placement.move.has_value());
    if (body.placement.move && !entity.fixed) {
        fields.fail("move", "a body with `move` is not moved by the physics", "Leave out fixed = false");
    }
    body.velocity = {fields.vector("velocity", velocity_range).value_or(Vec3(0)),
                     fields.vector("spin", spin_range).value_or(Vec3(0))};
    body.surface = read_surface(script, fields);
    body.sound = static_cast<BodyKeys::Sound>(fields.choice("sound", sound_names).value_or(0));
    body.surface.silent = body.sound == BodyKeys::Sound::none;
    read_look(script, fields, entity.look);
    read_controls(fields, entity.controls);

    const std::string_view kind = kind_names.at(fields.choice("kind", kind_names).value_or(0));
    const auto maker = script.body_kinds.find(kind);
    if (maker == script.body_kinds.end()) {
        return Error::of(fmt::format("kind \"{}\" is not available in this version", kind),
                         "Use a rigid body");
    }
    std::unique_ptr<Part> part = maker->second(fields, body);
    if (!preloading) return body.placement.add(script, fields, std::move(part));
    TETRACHORD_TRY(fields.finish());
    TETRACHORD_TRY(script.scene.preload(*body.placement.def.recipe, body.placement.def.origin, part.get()));
    return 0;
}

Result<int> add_ground(Script& script, lua_State* lua) {
    if (lua_gettop(lua) == 0) lua_newtable(lua);
    Fields fields(lua, "ground");
    EntityDef def{.entity = {.name = "ground", .kind = EntityKind::ground, .fixed = true},
                  .origin = script.interpreter.place(lua)};
    const Material material =
        read_material_key(script, fields).value_or(*script.materials.find(ground_material));
    const Size size = read_size(fields);
    const Vec3 slab = size.sides.value_or(
        default_slab * static_cast<float>(size.longest.value_or(default_slab.x) / default_slab.x));
    def.recipe =
        slab_recipe(material, slab, fields.number("bedding_loss", {0, 2}).value_or(default_bedding_loss));
    const bool suspended = fields.flag("suspended").value_or(material.can_have_grain());
    read_cook_keys(fields, *def.recipe);
    if (!fields.has("tolerance"))
        def.recipe->flags.emplace_back("--tolerance=0.05");  // a thud has no exact pitch
    SurfaceDef surface = read_surface(script, fields);
    constexpr std::array<std::string_view, 3> sounds{"none", "auto", "modes"};
    def.recipe->silent = surface.silent = fields.choice("sound", sounds) == 0;
    read_look(script, fields, def.entity.look);
    read_controls(fields, def.entity.controls);
    TETRACHORD_TRY(fields.finish());
    if (script.scene.named("ground")) {
        return Error::of("the scene already has something named 'ground'",
                         "Keep one ground, and name no body so");
    }
    const Result<EntityId> id =
        script.scene.add(std::move(def), std::make_unique<GroundPart>(std::move(surface), slab, suspended));
    TETRACHORD_TRY(id);
    push_entity(lua, *id);
    return 1;
}

}  // namespace

std::optional<Material> read_material_key(Script& script, Fields& fields) {
    return fields.get("material", [&](lua_State* lua, int index, const char* key) -> Result<Material> {
        if (lua_istable(lua, index)) return read_material_table(script, lua, index);
        const Result<std::string> name = read_text(lua, index, key);
        TETRACHORD_TRY(name);
        return script.materials.find(*name);
    });
}

void bind_body(Script& script) {
    script.body_kinds["rigid"] = make_rigid;
    script.interpreter.define("body", [&](lua_State* lua) { return add_body(script, lua, false); });
    script.interpreter.define("preload", [&](lua_State* lua) { return add_body(script, lua, true); });
    script.interpreter.define("ground", [&](lua_State* lua) { return add_ground(script, lua); });
}

}  // namespace tetrachord
