// The Lua bindings for what is only heard: oscillator, player, room and propagation.
#include <cmath>

#include "runtime/scene/components/source.hpp"
#include "runtime/script/script.hpp"

namespace tetrachord {
namespace {

constexpr std::array<std::string_view, 4> wave_names{"sine", "triangle", "square", "saw"};

Result<int> add_oscillator(Script& script, lua_State* lua) {
    Fields fields(lua, "oscillator");
    Placement placement(script, fields, EntityKind::source, "oscillator");
    read_controls(fields, placement.def.entity.controls);
    sound::OscillatorDef def;
    def.frequency_hz = fields.number("frequency", {1, highest_audible_hz, " Hz"}).value_or(def.frequency_hz);
    def.wave = static_cast<sound::Wave>(fields.choice("wave", wave_names).value_or(0));
    return placement.add(script, fields, std::make_unique<SourcePart>(def));
}

Result<int> add_player(Script& script, lua_State* lua) {
    Fields fields(lua, "player");
    fields.require("file", "\"wind.wav\"");
    const std::optional<std::string> file = fields.text("file");
    Placement placement(script, fields, EntityKind::source, file ? Path(*file).stem().string() : "player");
    read_controls(fields, placement.def.entity.controls);
    sound::PlayerDef def;
    if (file) def.clip = fields.keep("file", script.clip(script.resolve(*file))).value_or(nullptr);
    def.loop = fields.flag("loop").value_or(false);
    def.placed = fields.has("position") || fields.has("parent") || fields.has("move");
    return placement.add(script, fields, std::make_unique<SourcePart>(def));
}

/// It takes the place of the `last` one.
Result<int> add_room(Script& script, EntityId& last, lua_State* lua) {
    Fields fields(lua, "room");
    fields.require("size", "{ 5, 2.6, 4 }");
    fields.require("t60", "0.4");
    Placement placement(script, fields, EntityKind::source, "room");
    if (const std::optional<double> decibels = fields.number("gain", {-200, 60, " dB"}))
        placement.def.entity.controls.gain = static_cast<float>(std::pow(10, *decibels / 20));
    sound::RoomDef def;
    def.size = fields.vector("size", {1, 200, " m"}).value_or(def.size);
    def.t60 = fields.number("t60", {0.05, 20, " s"}).value_or(def.t60);
    def.treble = fields.number("treble", {0.5, 1}).value_or(def.treble);
    if (const Status usable = sound::check(def); !usable) fields.fail("t60", usable.error());
    TETRACHORD_TRY(fields.finish());

    script.scene.remove(last);
    TETRACHORD_TRY(placement.add(script, fields, std::make_unique<SourcePart>(def)));
    last = *read_entity(script.scene, lua, lua_gettop(lua), "the room");
    return 1;
}

Result<int> set_propagation(Scene& scene, lua_State* lua) {
    Fields fields(lua, "propagation");
    fields.require("delay", "true");
    const std::optional<bool> delay = fields.flag("delay");
    TETRACHORD_TRY(fields.finish());
    scene.propagation = *delay;
    return 0;
}

}  // namespace

void bind_source(Script& script) {
    script.interpreter.define("oscillator", [&](lua_State* lua) { return add_oscillator(script, lua); });
    script.interpreter.define("player", [&](lua_State* lua) { return add_player(script, lua); });
    script.interpreter.define("room", [&script, last = std::make_shared<EntityId>()](lua_State* lua) {
        return add_room(script, *last, lua);
    });
    script.interpreter.define("propagation",
                              [&](lua_State* lua) { return set_propagation(script.scene, lua); });
}

}  // namespace tetrachord
