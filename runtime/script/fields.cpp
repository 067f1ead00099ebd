#include "runtime/script/fields.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "formats/os/text.hpp"

namespace tetrachord {
namespace {

constexpr std::size_t max_text_bytes = 4096;

std::string range_text(const Range& range) {
    return fmt::format("from {:g} to {:g}{}", range.lowest, range.highest, range.unit);
}

/// Pushes a table's value, its own or inherited from an __index table. It runs none of the script's code,
/// which could remove the very entity that is being changed.
bool push_field(lua_State* lua, int index, const char* key) {
    lua_pushvalue(lua, index);
    for (int depth = 0; depth < 16 && lua_istable(lua, -1); ++depth) {
        lua_pushstring(lua, key);
        if (lua_rawget(lua, -2) != LUA_TNIL) {
            lua_remove(lua, -2);
            return true;
        }
        lua_pop(lua, 1);
        if (luaL_getmetafield(lua, -1, "__index") == LUA_TNIL) break;
        lua_remove(lua, -2);
    }
    lua_pop(lua, 1);
    lua_pushnil(lua);
    return false;
}

int count_entries(lua_State* lua, int index) {
    int count = 0;
    for (lua_pushnil(lua); lua_next(lua, index) != 0; lua_pop(lua, 1)) ++count;
    return count;
}

}  // namespace

std::string describe_value(lua_State* lua, int index) {
    switch (lua_type(lua, index)) {
        case LUA_TNONE:
        case LUA_TNIL:
            return "nothing";
        case LUA_TSTRING:
            return fmt::format("the text \"{}\"", std::string_view(lua_tostring(lua, index)).substr(0, 60));
        case LUA_TNUMBER:
            return fmt::format("{:g}", lua_tonumber(lua, index));
        case LUA_TBOOLEAN:
            return lua_toboolean(lua, index) != 0 ? "true" : "false";
        case LUA_TUSERDATA:
            return "an entity";
        default:
            return std::string("a ") + luaL_typename(lua, index);
    }
}

Result<double> read_number(lua_State* lua, int index, std::string_view what, const Range& range) {
    const double value = lua_type(lua, index) == LUA_TNUMBER ? lua_tonumber(lua, index) : std::nan("");
    if (value >= range.lowest && value <= range.highest) return value;
    return Error::of(fmt::format("{} cannot be {}", what, describe_value(lua, index)),
                     "Give a number " + range_text(range));
}

Result<Vec3> read_vector(lua_State* lua, int index, std::string_view what, const Range& range) {
    const int count = lua_istable(lua, index) ? count_entries(lua, index) : -1;
    if (count != 3) {
        return Error::of(count < 0 ? fmt::format("{} cannot be {}", what, describe_value(lua, index))
                                   : fmt::format("{} has {} values, not three", what, count),
                         "Give three numbers, with points in decimals: { 0, 0.5, 1 }");
    }
    Vec3 vector{0};
    for (int i = 0; i < 3; ++i) {
        const std::array<char, 2> axis{static_cast<char>('x' + i), 0};
        if (lua_rawgeti(lua, index, i + 1) == LUA_TNIL) {
            lua_pop(lua, 1);
            push_field(lua, index, axis.data());
        }
        const double value = lua_type(lua, -1) == LUA_TNUMBER ? lua_tonumber(lua, -1) : std::nan("");
        if (std::isnan(value) || value < range.lowest || value > range.highest) {
            return Error::of(fmt::format("{} of {} cannot be {}", axis.data(), what, describe_value(lua, -1)),
                             "Give numbers " + range_text(range));
        }
        vector[i] = static_cast<float>(value);
        lua_pop(lua, 1);
    }
    return vector;
}

Result<Quat> read_rotation(lua_State* lua, int index, std::string_view what) {
    const Result<Vec3> degrees = read_vector(lua, index, what, {-1e9, 1e9, " degrees"});
    TETRACHORD_TRY(degrees);
    return Quat(glm::dquat(radians(DVec3(*degrees))));
}

Result<std::string> read_text(lua_State* lua, int index, std::string_view what) {
    if (lua_type(lua, index) != LUA_TSTRING) {
        return Error::of(fmt::format("{} cannot be {}", what, describe_value(lua, index)),
                         "Give text in quotes");
    }
    std::size_t size = 0;
    const char* bytes = lua_tolstring(lua, index, &size);
    const std::string_view text(bytes, size);
    if (size > max_text_bytes ||
        std::ranges::any_of(text, [](char letter) { return (letter & 0xE0) == 0; })) {
        return Error::of(fmt::format("{} is too long, or holds a control character", what),
                         "Give one line of text. In a path, write / between folders, as \\ starts an escape");
    }
    return std::string(text);
}

Result<Vec3> read_colour(lua_State* lua, int index, std::string_view what) {
    if (lua_type(lua, index) != LUA_TSTRING) return read_vector(lua, index, what, {0, 1});
    const std::string_view text = lua_tostring(lua, index);
    unsigned code = 0;
    const char* end = text.data() + text.size();
    if (text.size() == 7 && text[0] == '#' && std::from_chars(text.data() + 1, end, code, 16).ptr == end) {
        return Vec3(code >> 16, (code >> 8) & 0xFF, code & 0xFF) / 255.0F;
    }
    return Error::of(fmt::format("{} cannot be {}", what, describe_value(lua, index)),
                     "Give it as \"#cc8033\" or as { 0.8, 0.5, 0.2 }");
}

Result<Held> hold_function(lua_State* lua, int index, std::string_view what) {
    if (!lua_isfunction(lua, index)) {
        return Error::of(fmt::format("{} needs a function, not {}", what, describe_value(lua, index)),
                         "Wrap what should happen in function() ... end");
    }
    lua_pushvalue(lua, index);
    return luaL_ref(lua, LUA_REGISTRYINDEX);
}

Fields::Fields(lua_State* lua, std::string function, int index)
    : lua_(lua), function_(std::move(function)), index_(index) {
    luaL_checkstack(lua, LUA_MINSTACK, nullptr);
    if (lua_istable(lua, index)) return;
    status_ = Error::of(fmt::format("{} needs a table, not {}", function_, describe_value(lua, index)),
                        fmt::format("Write {} {{ key = value, ... }}", function_));
    index_ = 0;
}

bool Fields::push(const char* key) {
    if (std::ranges::find(known_, key) == known_.end()) known_.emplace_back(key);
    if (index_ != 0) return push_field(lua_, index_, key);
    lua_pushnil(lua_);
    return false;
}

bool Fields::has(const char* key) {
    const bool present = push(key);
    lua_pop(lua_, 1);
    return present;
}

std::optional<double> Fields::number(const char* key, const Range& range) {
    return get(key, [&](lua_State* lua, int index, const char* what) {
        return read_number(lua, index, what, range);
    });
}

std::optional<int> Fields::whole_number(const char* key, const Range& range) {
    const std::optional<double> value = number(key, range);
    if (!value) return std::nullopt;
    if (*value != std::floor(*value))
        fail(key, fmt::format("{} cannot be {:g}", key, *value), "Give a whole number");
    return static_cast<int>(*value);
}

std::optional<bool> Fields::flag(const char* key) {
    return get(key, [](lua_State* lua, int index, const char* what) -> Result<bool> {
        if (lua_isboolean(lua, index)) return lua_toboolean(lua, index) != 0;
        return Error::of(fmt::format("{} cannot be {}", what, describe_value(lua, index)),
                         "Give true or false");
    });
}

std::optional<std::string> Fields::text(const char* key) {
    return get(key, read_text);
}

std::optional<Vec3> Fields::vector(const char* key, const Range& range) {
    return get(key, [&](lua_State* lua, int index, const char* what) {
        return read_vector(lua, index, what, range);
    });
}

std::optional<Quat> Fields::rotation(const char* key) {
    return get(key, read_rotation);
}

std::optional<Held> Fields::function(const char* key) {
    return get(key, hold_function);
}

std::optional<Vec3> Fields::colour() {
    const std::optional<Vec3> other = get("color", read_colour);
    const std::optional<Vec3> ours = get("colour", read_colour);
    return ours ? ours : other;
}

std::optional<std::size_t> Fields::choice(const char* key, std::span<const std::string_view> names) {
    const std::optional<std::string> word = text(key);
    if (!word) return std::nullopt;
    if (const auto found = std::ranges::find(names, *word); found != names.end())
        return found - names.begin();
    fail(key, fmt::format("{} cannot be \"{}\"", key, *word),
         suggest(*word, std::vector<std::string>(names.begin(), names.end())));
    return std::nullopt;
}

void Fields::fail(const char* key, const Error& error) {
    if (!status_) return;
    status_ = error.in(Interpreter::of(lua_).place(lua_, key));
}

void Fields::require(const char* key, std::string_view example) {
    if (has(key)) return;
    fail(key, fmt::format("{} needs `{}`", function_, key),
         fmt::format("Add, for example, {} = {}", key, example));
}

Status Fields::check_keys() {
    // The least stray key is the one reported, as the order of a table's keys differs from run to run.
    std::optional<std::string> stray;
    std::optional<std::pair<double, std::string>> keyless;  // its place in the list, and the value
    for (lua_pushnil(lua_); lua_next(lua_, index_) != 0; lua_pop(lua_, 1)) {
        if (lua_type(lua_, -2) != LUA_TSTRING) {
            const std::pair value(lua_isinteger(lua_, -2) != 0 ? lua_tonumber(lua_, -2) : HUGE_VAL,
                                  describe_value(lua_, -1));
            if (!keyless || value < *keyless) keyless = value;
            continue;
        }
        const std::string_view key = lua_tostring(lua_, -2);
        if (std::ranges::find(known_, key) == known_.end() && (!stray || key < *stray))
            stray = key.substr(0, 64);
    }
    std::ranges::sort(known_);
    if (stray) {
        return Error{Interpreter::of(lua_).place(lua_, *stray),
                     fmt::format("{} has no key '{}'", function_, *stray), suggest(*stray, known_)};
    }
    if (!keyless) return {};
    return Error::of(fmt::format("{} has a value with no key: {}", function_, keyless->second),
                     "Write key = value, with braces around a vector and a point in decimals");
}

Status Fields::finish() {
    if (index_ == 0) return status_;
    TETRACHORD_TRY(Interpreter::of(lua_).check_for_undefined_value(lua_));
    TETRACHORD_TRY(check_keys());
    return status_;
}

}  // namespace tetrachord
