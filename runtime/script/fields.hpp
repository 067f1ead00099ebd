// Reads the table that a function of the scene language is given.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/script/interpreter.hpp"

namespace tetrachord {

struct Range {
    double lowest;
    double highest;
    const char* unit = "";  // with a space in front
};

/// These read the value at `index`, and call it `what` in an error.
Result<double> read_number(lua_State* lua, int index, std::string_view what, const Range& range);
Result<Vec3> read_vector(lua_State* lua, int index, std::string_view what, const Range& range);
Result<std::string> read_text(lua_State* lua, int index, std::string_view what);
Result<Vec3> read_colour(lua_State* lua, int index, std::string_view what);
Result<Held> hold_function(lua_State* lua, int index, std::string_view what);

/// Degrees about the world's x, then y, then z.
Result<Quat> read_rotation(lua_State* lua, int index, std::string_view what);

/// "the text \"red\"", "a table", "nothing".
[[nodiscard]] std::string describe_value(lua_State* lua, int index);

/// Each reader gives nothing if its key is absent or wrong, and `finish` then reports the first fault. The
/// keys that were asked for are the ones that the function knows, and any other is a fault too.
class Fields {
public:
    Fields(lua_State* lua, std::string function, int index = 1);

    [[nodiscard]] bool has(const char* key);
    [[nodiscard]] std::optional<double> number(const char* key, const Range& range);
    [[nodiscard]] std::optional<int> whole_number(const char* key, const Range& range);
    [[nodiscard]] std::optional<bool> flag(const char* key);
    [[nodiscard]] std::optional<std::string> text(const char* key);
    [[nodiscard]] std::optional<Vec3> vector(const char* key, const Range& range);
    [[nodiscard]] std::optional<Quat> rotation(const char* key);
    [[nodiscard]] std::optional<Held> function(const char* key);

    /// Under the key "colour" or "color".
    [[nodiscard]] std::optional<Vec3> colour();

    /// The place of the key's text among `names`.
    [[nodiscard]] std::optional<std::size_t> choice(const char* key, std::span<const std::string_view> names);

    /// For any other kind of value: `read(lua, index, key)` returns a Result.
    template <class Read>
    auto get(const char* key, Read&& read) {
        std::optional<std::decay_t<decltype(*read(lua_, 0, key))>> value;
        if (push(key)) value = keep(key, read(lua_, lua_gettop(lua_), key));
        lua_pop(lua_, 1);
        return value;
    }

    /// The value of a result, whose error becomes the key's fault.
    template <class T>
    std::optional<T> keep(const char* key, Result<T> result) {
        if (result) return *std::move(result);
        fail(key, result.error());
        return std::nullopt;
    }

    void fail(const char* key, const Error& error);
    void fail(const char* key, std::string fault, std::string remedy) {
        fail(key, Error::of(std::move(fault), std::move(remedy)));
    }

    /// A fault if the key is absent. `example` shows it in use.
    void require(const char* key, std::string_view example);

    Status finish();

    [[nodiscard]] lua_State* lua() const { return lua_; }

private:
    bool push(const char* key);
    Status check_keys();

    lua_State* lua_;
    std::string function_;
    int index_;
    std::vector<std::string> known_;
    Status status_;
};

}  // namespace tetrachord
