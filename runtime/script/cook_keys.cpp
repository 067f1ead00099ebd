// The keys of a `body` that are handed to the cook as flags.
#include <fmt/core.h>

#include "runtime/script/script.hpp"

namespace tetrachord {
namespace {

struct CookKey {
    /// `texts` is one text or a list of them, and `table` gives the flag a NAME=VALUE for each entry.
    enum class Type { number, whole_number, vector, choice, on_off, texts, table };

    /// What may have it: everything, all but a .tetc, or only a source mesh.
    enum class Scope { any, uncooked, mesh };

    const char* key;
    Type type;
    Scope scope;
    Range range{};
    std::vector<std::string_view> choices;
    const char* flag = key;
};

const std::vector<CookKey>& cook_keys() {
    using enum CookKey::Type;
    using enum CookKey::Scope;
    static const std::vector<CookKey> keys{
        {.key = "units", .type = choice, .scope = mesh, .choices = {"m", "cm", "mm", "in", "ft"}},
        {"thickness", number, mesh, {1e-6, 100, " m"}},
        {"wall", number, uncooked, {1e-6, 100, " m"}},
        {"mass", number, uncooked, {1e-12, 1e12, " kg"}},
        {.key = "interior",
         .type = choice,
         .scope = uncooked,
         .choices = {"auto", "hollow", "sheet", "solid"}},
        {.key = "parts", .type = table, .scope = mesh, .flag = "part"},
        {"select", texts, mesh},
        {"skip", texts, mesh},
        {.key = "up", .type = choice, .scope = mesh, .choices = {"x", "y", "z"}},
        {"modes", whole_number, any, {1, 1000}},
        {.key = "tail", .type = on_off, .scope = any},
        {"tets", whole_number, uncooked, {1, 1e6}},
        {"tolerance", number, any, {1e-4, 0.5}},
        {"imperfection", number, any, {0, Imperfection::largest}},
        {"grain", vector, any, position_range},
        {.key = "clamp", .type = texts, .scope = any, .flag = "fix"},
    };
    return keys;
}

using Texts = std::vector<std::string>;

Result<Texts> read_texts(lua_State* lua, int index, const char* key, bool named) {
    if (!lua_istable(lua, index)) {
        if (named)
            return Error::of(fmt::format("{} must be a table", key), "Write it as { name = \"value\" }");
        const Result<std::string> text = read_text(lua, index, key);
        TETRACHORD_TRY(text);
        return Texts{*text};
    }
    Texts texts;
    for (lua_pushnil(lua); lua_next(lua, index) != 0; lua_pop(lua, 1)) {
        const Result<std::string> name = named ? read_text(lua, lua_gettop(lua) - 1, key) : std::string();
        const Result<std::string> text = name ? read_text(lua, lua_gettop(lua), key) : name;
        if (!text) {
            lua_pop(lua, 2);
            return text.error();
        }
        texts.push_back(named ? *name + '=' + *text : *text);
    }
    if (named) std::ranges::sort(texts);  // Lua's own order differs from run to run
    return texts;
}

/// A boolean, or the flag's own word.
Result<std::string> read_on_off(lua_State* lua, int index, const char* key) {
    if (lua_isboolean(lua, index)) return std::string(lua_toboolean(lua, index) != 0 ? "on" : "off");
    Result<std::string> word = read_text(lua, index, key);
    if (word && (*word == "on" || *word == "off")) return word;
    return Error::of(fmt::format("{} must be true or false", key),
                     "Write one of those, or \"on\" or \"off\"");
}

Texts read_values(Fields& fields, const CookKey& row) {
    const auto one = [](const auto& value) { return value ? Texts{fmt::format("{}", *value)} : Texts{}; };
    if (row.type == CookKey::Type::number) return one(fields.number(row.key, row.range));
    if (row.type == CookKey::Type::whole_number) return one(fields.whole_number(row.key, row.range));
    if (row.type == CookKey::Type::vector) {
        const std::optional<Vec3> v = fields.vector(row.key, row.range);
        return v ? Texts{fmt::format("{},{},{}", v->x, v->y, v->z)} : Texts{};
    }
    if (row.type == CookKey::Type::choice) {
        const std::optional<std::size_t> chosen = fields.choice(row.key, row.choices);
        return chosen ? Texts{std::string(row.choices[*chosen])} : Texts{};
    }
    if (row.type == CookKey::Type::on_off) return one(fields.get(row.key, read_on_off));
    const auto read = [&](lua_State* lua, int index, const char* key) {
        return read_texts(lua, index, key, row.type == CookKey::Type::table);
    };
    return fields.get(row.key, read).value_or(Texts{});
}

}  // namespace

void read_cook_keys(Fields& fields, Recipe& recipe) {
    for (const CookKey& row : cook_keys()) {
        if (row.scope == CookKey::Scope::mesh && !std::holds_alternative<Path>(recipe.source)) continue;
        for (const std::string& value : read_values(fields, row))
            recipe.flags.push_back(fmt::format("--{}={}", row.flag, value));
        if (row.scope != CookKey::Scope::any && recipe.cooked_source() != nullptr && fields.has(row.key)) {
            fields.fail(row.key, fmt::format("a cooked asset cannot take `{}`", row.key),
                        "Name its source mesh instead");
        }
    }
}

}  // namespace tetrachord
