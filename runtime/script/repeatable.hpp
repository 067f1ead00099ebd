// Stock Lua lets addresses, a hash seed and the clock show: in the order of a table's keys, in table.sort's
// pivots, and in the text of a table or a function. These take their place, so that a scene repeats.
#pragma once

#include <lua.h>

#include <cstddef>
#include <cstdint>

namespace tetrachord {

/// Stands in front of every block that Lua is given. The serial number does for an object what its address
/// would.
struct alignas(std::max_align_t) BlockHeader {
    std::uint64_t serial;
};

/// Replaces `tostring`, `string.format` and `table.sort`.
void open_repeatable(lua_State* lua);

/// Pushes two functions of a table, for the prelude: one gives its least key, and one a sorted list of all.
void push_key_functions(lua_State* lua);

/// luaL_tolstring, with a serial number in place of any address.
const char* push_text_of(lua_State* lua, int index);

}  // namespace tetrachord
