#include "runtime/script/repeatable.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/scene/entity.hpp"
#include "runtime/script/interpreter.hpp"

namespace tetrachord {
namespace {

constexpr std::int64_t first_builtin_serial = std::int64_t{1} << 44;  // above those of all objects
constexpr lua_Integer longest_sort = max_script_memory / 16;          // more values would not fit

std::int64_t serial_of_block(const void* block) {
    return static_cast<std::int64_t>((static_cast<const BlockHeader*>(block) - 1)->serial);
}

/// Of a table, a function, a coroutine or an entity. In Lua 5.4, lua_topointer gives the start of a table's
/// or a closure's block, and a coroutine's starts with its extra space.
std::int64_t serial_of(lua_State* lua, int index) {
    if (lua_isthread(lua, index)) return serial_of_block(lua_getextraspace(lua_tothread(lua, index)));
    if (const auto* entity = static_cast<const EntityId*>(lua_touserdata(lua, index)))
        return std::int64_t{entity->slot} << 32 | entity->generation;
    if (const lua_CFunction function = lua_tocfunction(lua, index)) {
        // One with no upvalue has no block. All those are Lua's own, and move together when it is loaded.
        if (lua_getupvalue(lua, index, 1) == nullptr) {
            return first_builtin_serial + (reinterpret_cast<std::intptr_t>(function) -
                                           reinterpret_cast<std::intptr_t>(&luaopen_base));
        }
        lua_pop(lua, 1);
    }
    return serial_of_block(lua_topointer(lua, index));
}

/// A key's place in the order: numbers, text, booleans, entities, and then the rest as they were made.
struct KeyRank {
    int kind = 0;
    double number = 0;
    std::int64_t whole = 0;
    std::string_view text;

    auto operator<=>(const KeyRank&) const = default;
};

KeyRank rank_of(lua_State* lua, int index) {
    switch (lua_type(lua, index)) {
        case LUA_TNUMBER:
            return {0, lua_tonumber(lua, index), lua_tointeger(lua, index)};
        case LUA_TSTRING:
            return {.kind = 1, .text = {lua_tostring(lua, index), lua_rawlen(lua, index)}};
        case LUA_TBOOLEAN:
            return {.kind = 2, .whole = lua_toboolean(lua, index)};
        case LUA_TUSERDATA:
            return {.kind = 3, .whole = serial_of(lua, index)};
        default:
            return {.kind = 4, .whole = serial_of(lua, index)};
    }
}

int least_key(lua_State* lua) {
    lua_settop(lua, 1);
    lua_pushnil(lua);
    std::optional<KeyRank> least;
    std::int64_t count = 0;
    for (lua_pushnil(lua); lua_next(lua, 1) != 0; lua_pop(lua, 1), ++count) {
        const KeyRank rank = rank_of(lua, 3);
        if (least && *least < rank) continue;
        least = rank;
        lua_copy(lua, 3, 2);
    }
    Interpreter::of(lua).charge(count);
    return 1;
}

int sorted_keys(lua_State* lua) {
    lua_settop(lua, 1);
    lua_newtable(lua);
    std::vector<std::pair<KeyRank, lua_Integer>> ranks;
    for (lua_pushnil(lua); lua_next(lua, 1) != 0; lua_pop(lua, 1)) {
        ranks.emplace_back(rank_of(lua, 3), std::ssize(ranks) + 1);
        lua_pushvalue(lua, 3);
        lua_rawseti(lua, 2, std::ssize(ranks));
    }
    std::sort(ranks.begin(), ranks.end());
    lua_createtable(lua, static_cast<int>(ranks.size()), 0);
    for (lua_Integer place = 0; const auto& [rank, found] : ranks) {
        lua_rawgeti(lua, 2, found);
        lua_rawseti(lua, 3, ++place);
    }
    Interpreter::of(lua).charge(10 * std::ssize(ranks));
    return 1;
}

/// A merge sort. std::stable_sort may run out of bounds on a script's comparison that is no true order.
int sort_stably(lua_State* lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    const lua_Integer count = luaL_len(lua, 1);
    if (count < 2) return 0;
    luaL_argcheck(lua, count <= longest_sort, 1, "array too big");
    const bool plain = lua_isnoneornil(lua, 2);
    if (!plain) luaL_checktype(lua, 2, LUA_TFUNCTION);
    lua_settop(lua, 2);
    lua_createtable(lua, static_cast<int>(count), 0);
    for (lua_Integer i = 1; i <= count; ++i) {
        lua_geti(lua, 1, i);
        lua_rawseti(lua, 3, i);
    }
    const auto before = [&](int a, int b) {
        if (!plain) lua_pushvalue(lua, 2);
        lua_rawgeti(lua, 3, a);
        lua_rawgeti(lua, 3, b);
        if (!plain) lua_call(lua, 2, 1);
        const int answer = plain ? lua_compare(lua, -2, -1, LUA_OPLT) : lua_toboolean(lua, -1);
        lua_settop(lua, 3);
        return answer != 0;
    };

    std::vector<int> order(count);
    std::vector<int> merged(count);
    std::iota(order.begin(), order.end(), 1);
    for (lua_Integer run = 1; run < count; run *= 2, order.swap(merged)) {
        const auto at = [&](lua_Integer i) { return order.begin() + std::min(i, count); };
        for (lua_Integer i = 0; i < count; i += 2 * run)
            std::merge(at(i), at(i + run), at(i + run), at(i + 2 * run), merged.begin() + i, before);
    }
    for (lua_Integer place = 0; const int from : order) {
        lua_rawgeti(lua, 3, from);
        lua_seti(lua, 1, ++place);
    }
    return 0;
}

bool is_object(lua_State* lua, int index) {
    return lua_istable(lua, index) || lua_isfunction(lua, index) || lua_isthread(lua, index) ||
           lua_isuserdata(lua, index) != 0;
}

/// What "%p" gives.
std::string stand_in_address(lua_State* lua, int index) {
    if (lua_type(lua, index) == LUA_TSTRING)
        return fmt::format("{:#010x}", std::hash<std::string_view>()(rank_of(lua, index).text));
    return is_object(lua, index) ? fmt::format("{:#010x}", serial_of(lua, index)) : "(null)";
}

int value_to_text(lua_State* lua) {
    luaL_checkany(lua, 1);
    push_text_of(lua, 1);
    return 1;
}

/// Turns whatever would show an address into text, and hands over to Lua's own string.format, its upvalue.
int format_repeatably(lua_State* lua) {
    std::size_t size = 0;
    const char* given = luaL_checklstring(lua, 1, &size);
    std::string format(given, size);
    int argument = 1;
    for (std::size_t at = format.find('%'); at != std::string::npos; at = format.find('%', at + 1)) {
        at = format.find_first_not_of("-+ #.0123456789", at + 1);
        if (at == std::string::npos) break;
        if (format[at] == '%' || ++argument > lua_gettop(lua)) continue;
        if (format[at] == 'p') {
            format[at] = 's';
            lua_pushstring(lua, stand_in_address(lua, argument).c_str());
            lua_replace(lua, argument);
        } else if (format[at] == 's' && is_object(lua, argument)) {
            push_text_of(lua, argument);
            lua_replace(lua, argument);
        }
    }
    lua_pushlstring(lua, format.data(), format.size());
    lua_replace(lua, 1);
    return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
}

/// The function that is replaced becomes the upvalue, which also gives the new one a serial number.
void replace_function(lua_State* lua, const char* library, const char* name, lua_CFunction function) {
    lua_getglobal(lua, library);
    lua_getfield(lua, -1, name);
    lua_pushcclosure(lua, function, 1);
    lua_setfield(lua, -2, name);
    lua_pop(lua, 1);
}

}  // namespace

void open_repeatable(lua_State* lua) {
    replace_function(lua, LUA_GNAME, "tostring", value_to_text);
    replace_function(lua, "string", "format", format_repeatably);
    replace_function(lua, "table", "sort", sort_stably);
}

void push_key_functions(lua_State* lua) {
    lua_pushcfunction(lua, least_key);
    lua_pushcfunction(lua, sorted_keys);
}

const char* push_text_of(lua_State* lua, int index) {
    if (!is_object(lua, index)) return luaL_tolstring(lua, index, nullptr);
    if (luaL_getmetafield(lua, index, "__tostring") != LUA_TNIL) {
        lua_pop(lua, 1);
        return luaL_tolstring(lua, index, nullptr);
    }
    const int named = luaL_getmetafield(lua, index, "__name");
    const std::string kind = named == LUA_TSTRING ? lua_tostring(lua, -1) : luaL_typename(lua, index);
    if (named != LUA_TNIL) lua_pop(lua, 1);
    return lua_pushstring(lua, (kind + ": " + stand_in_address(lua, index)).c_str());
}

}  // namespace tetrachord
