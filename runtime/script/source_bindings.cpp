// The Lua bindings for what sounds by itself: oscillator and player.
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

}  // namespace

void bind_source(Script& script) {
    script.interpreter.define("oscillator", [&](lua_State* lua) { return add_oscillator(script, lua); });
    script.interpreter.define("player", [&](lua_State* lua) { return add_player(script, lua); });
}

}  // namespace tetrachord
