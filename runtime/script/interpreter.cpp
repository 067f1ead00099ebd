#include "runtime/script/interpreter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>

#include "formats/os/text.hpp"
#include "runtime/script/repeatable.hpp"

namespace tetrachord {
namespace embedded {
std::string_view script_prelude();
}

namespace {

constexpr const char* script_chunk = "=script";
constexpr const char* vector_type = "vector";
constexpr int steps_per_count = 1000;
constexpr int steps_per_word = 100;
constexpr std::size_t bytes_per_step = 16;  // allocating is work too
constexpr int max_statement_lines = 40;
constexpr std::uint64_t objects_per_sweep = 50'000;  // of weak tables; a few megabytes

/// The line that the script is at, however deep in the library it has called; 0 if it is not running.
int running_line(lua_State* lua) {
    lua_Debug frame;
    for (int level = 0; level < 100 && lua_getstack(lua, level, &frame) != 0; ++level) {
        lua_getinfo(lua, "Sl", &frame);
        if (std::string_view(frame.source) == script_chunk) return frame.currentline;
    }
    return 0;
}

/// Whether `name` stands in the line as a whole word, with one of `before` and one of `after` as its nearest
/// neighbours. A newline among them stands for the line's ends.
bool stands_between(std::string_view line, std::string_view name, std::string_view before,
                    std::string_view after) {
    line = line.substr(0, std::min<std::size_t>(line.find("--"), 1000));
    for (std::size_t at = line.find(name); at != std::string_view::npos; at = line.find(name, at + 1)) {
        const std::size_t left = line.substr(0, at).find_last_not_of(" \t");
        const std::size_t right = line.find_first_not_of(" \t", at + name.size());
        if (before.find(left == std::string_view::npos ? '\n' : line[left]) != std::string_view::npos &&
            after.find(right == std::string_view::npos ? '\n' : line[right]) != std::string_view::npos) {
            return true;
        }
    }
    return false;
}

/// Takes "script:12: " or "library:3: " off the front of a message, and returns the script's line or 0.
int take_line(std::string& message) {
    const std::size_t colon = message.find(':');
    const std::string chunk = message.substr(0, colon);
    if (colon == std::string::npos || (chunk != "script" && chunk != "library")) return 0;
    int line = 0;
    const char* end = std::from_chars(message.data() + colon + 1, message.data() + message.size(), line).ptr;
    message.erase(0, end - message.data() + 2);
    return chunk == "script" ? line : 0;
}

std::string remedy_for_global(lua_State* lua, const std::string& name) {
    for (const char* closed : {"io", "os", "require", "package", "debug", "dofile", "loadfile", "load"}) {
        if (name == closed)
            return "A scene cannot reach files or programs, so '" + name + "' is not available";
    }
    std::vector<std::string> names;
    lua_pushglobaltable(lua);
    for (lua_pushnil(lua); lua_next(lua, -2) != 0; lua_pop(lua, 1)) {
        if (lua_type(lua, -2) == LUA_TSTRING) names.emplace_back(lua_tostring(lua, -2));
    }
    lua_pop(lua, 1);
    std::ranges::sort(names);
    names.resize(std::min<std::size_t>(names.size(), 1000));
    const std::string advice = suggest(name, names);
    return advice.substr(0, advice.find("Choose from")) + "Check the spelling, or define it first";
}

}  // namespace

Interpreter::Interpreter(const Path& file, std::uint64_t seed, std::function<void(const Error&)> stuck)
    : file_(file), lua_(lua_newstate(allocate, this)) {
    if (lua_ == nullptr) throw std::bad_alloc();
    open_libraries(seed);
    lua_sethook(lua_, count_steps, LUA_MASKCOUNT, steps_per_count);
    if (stuck) watcher_ = std::thread([this, stuck = std::move(stuck)] { watch(stuck); });
}

Interpreter::~Interpreter() {
    {
        const std::scoped_lock lock(mutex_);
        closing_ = true;
    }
    closed_.notify_all();
    if (watcher_.joinable()) watcher_.join();
    lua_close(lua_);
}

Interpreter& Interpreter::of(lua_State* lua) {
    void* self = nullptr;
    lua_getallocf(lua, &self);
    return *static_cast<Interpreter*>(self);
}

void Interpreter::open_libraries(std::uint64_t seed) {
    for (const luaL_Reg& library : {luaL_Reg{LUA_GNAME, luaopen_base},
                                    {"string", luaopen_string},
                                    {"table", luaopen_table},
                                    {"math", luaopen_math},
                                    {"utf8", luaopen_utf8},
                                    {"coroutine", luaopen_coroutine}}) {
        luaL_requiref(lua_, library.name, library.func, 1);
    }
    open_repeatable(lua_);
    lua_getglobal(lua_, "math");
    lua_getfield(lua_, -1, "randomseed");
    lua_pushinteger(lua_, static_cast<lua_Integer>(seed));
    lua_call(lua_, 1, 0);

    const std::string_view prelude = embedded::script_prelude();
    luaL_loadbufferx(lua_, prelude.data(), prelude.size(), "=library", "t");
    luaL_newmetatable(lua_, vector_type);
    push_binding([this](lua_State* lua) -> Result<int> {
        lua_pushboolean(lua, static_cast<int>(stopped_.has_value()));
        return 1;
    });
    push_binding([this](lua_State* lua) -> Result<int> {
        const double steps = lua_tonumber(lua, 1);
        if (steps > 0) charge(std::llround(std::min(steps, 2.0 * max_script_steps)));
        count_steps(lua, nullptr);
        return 0;
    });
    push_key_functions(lua_);
    lua_call(lua_, 5, 1);
    sweep_weak_tables_ = luaL_ref(lua_, LUA_REGISTRYINDEX);

    lua_pushglobaltable(lua_);
    lua_createtable(lua_, 0, 1);
    push_binding([this](lua_State* lua) -> Result<int> {
        if (lua_type(lua, 2) != LUA_TSTRING) return 0;
        if (undefined_.size() == 16) undefined_.erase(undefined_.begin());
        undefined_.emplace_back(lua_tostring(lua, 2), running_line(lua));
        return 0;
    });
    lua_setfield(lua_, -2, "__index");
    lua_setmetatable(lua_, -2);
    lua_settop(lua_, 0);
}

void Interpreter::define(const std::string& name, Binding binding) {
    push_binding(std::move(binding));
    lua_setglobal(lua_, name.c_str());
}

void Interpreter::push_binding(Binding binding) {
    lua_pushlightuserdata(lua_, &bindings_.emplace_back(std::move(binding)));
    lua_pushcclosure(lua_, call_word, 1);
}

Status Interpreter::run() {
    Result<std::string> bytes = read_file(file_, max_script_bytes);
    TETRACHORD_TRY(bytes);
    source_ = to_plain_text(*std::move(bytes));
    if (source_.starts_with('\x1B') || source_.substr(0, 256).find('\0') != std::string::npos) {
        return Error{file_.string(), "this is not a script, as it is not text",
                     "Name a .lua scene or a demo"};
    }
    if (source_.find_first_not_of(" \t\n") == std::string::npos) {
        return Error{file_.string(), "the script is empty", "Check that it was saved"};
    }
    if (source_.starts_with("#!")) source_.replace(0, 2, "--");
    line_starts_ = {0};
    for (std::size_t at = 0; (at = source_.find('\n', at)) != std::string::npos;)
        line_starts_.push_back(++at);

    return protect([this](lua_State* lua) -> Status {
        if (luaL_loadbufferx(lua, source_.data(), source_.size(), script_chunk, "t") != LUA_OK) {
            Error error = explain(lua_tostring(lua, -1), lua);
            if (error.remedy.empty()) error.remedy = "Look for a missing comma, bracket, quote or 'end'";
            return error;
        }
        lua_call(lua, 0, 0);
        return {};
    });
}

Status Interpreter::protect(const std::function<Status(lua_State*)>& work) {
    if (stopped_) return *stopped_;
    Binding binding = [&](lua_State* lua) -> Result<int> {
        if (objects_ - objects_at_sweep_ >= objects_per_sweep) {
            objects_at_sweep_ = objects_;
            lua_rawgeti(lua, LUA_REGISTRYINDEX, sweep_weak_tables_);
            lua_call(lua, 0, 0);
        }
        TETRACHORD_TRY(work(lua));
        return 0;
    };
    raised_.reset();
    lua_pushcfunction(lua_, describe_fault);
    lua_pushlightuserdata(lua_, &binding);
    lua_pushcclosure(lua_, call_word, 1);
    ++crossings_;
    const int status = lua_pcall(lua_, 0, 0, 1);
    ++crossings_;
    lua_settop(lua_, 0);
    if (stopped_) return *stopped_;
    if (status == LUA_OK) return {};
    if (status == LUA_ERRMEM) {
        return Error{
            place_of(last_line_),
            fmt::format("the script was stopped at its limit of {} MiB of memory", max_script_memory >> 20),
            "Look for a table or a string that grows without end"};
    }
    return raised_.value_or(Error{file_.string(), "the script failed", "Look for endless recursion"});
}

std::string Interpreter::place(lua_State* lua, std::string_view key) const {
    const int first = running_line(lua);
    std::ptrdiff_t depth = 0;
    for (int line = first; first > 0 && !key.empty() && line < first + max_statement_lines; ++line) {
        const std::string_view text = source_line(line);
        if (stands_between(text, key, "\n{,;", "=")) return place_of(line);
        depth += std::ranges::count(text, '{') - std::ranges::count(text, '}');
        if (depth <= 0) break;
    }
    return place_of(first);
}

std::string Interpreter::place_of_function(lua_State* lua) const {
    lua_Debug function;
    lua_getinfo(lua, ">S", &function);
    return place_of(function.linedefined);
}

Status Interpreter::check_for_undefined_value(lua_State* lua) {
    if (undefined_.empty()) return {};
    const int first = running_line(lua);
    for (const auto& [name, line] : std::exchange(undefined_, {})) {
        if (line < first || line >= first + max_statement_lines) continue;
        if (!stands_between(source_line(line), name, "={,", "\n,;}")) continue;
        return Error{place_of(line), "'" + name + "' has no value",
                     "If it is meant as text, write \"" + name + "\". " + remedy_for_global(lua, name)};
    }
    return {};
}

void* Interpreter::allocate(void* self, void* block, std::size_t old_size, std::size_t new_size) {
    Interpreter& interpreter = *static_cast<Interpreter*>(self);
    // For a new block, Lua passes the type of the object in place of the old size.
    const bool numbered =
        block == nullptr && (old_size == LUA_TTABLE || old_size == LUA_TFUNCTION || old_size == LUA_TTHREAD);
    if (block == nullptr) old_size = 0;
    BlockHeader* header = block != nullptr ? static_cast<BlockHeader*>(block) - 1 : nullptr;
    if (new_size == 0) {
        std::free(header);
        interpreter.memory_ -= old_size;
        return nullptr;
    }
    const bool over = new_size > old_size && interpreter.memory_ + (new_size - old_size) > max_script_memory;
    auto* moved =
        static_cast<BlockHeader*>(over ? nullptr : std::realloc(header, sizeof(BlockHeader) + new_size));
    if (moved == nullptr) {
        // Lua answers a refusal by collecting all its garbage, which a script could ask for over and over.
        interpreter.charge(max_script_steps / 8);
        return nullptr;
    }
    interpreter.memory_ += new_size - old_size;
    interpreter.steps_left_ -= static_cast<std::int64_t>(new_size / bytes_per_step);
    if (numbered) moved->serial = ++interpreter.objects_;
    return moved + 1;
}

void Interpreter::count_steps(lua_State* lua, lua_Debug* /*where*/) {
    Interpreter& self = of(lua);
    if (const int line = running_line(lua); line > 0) self.last_line_ = line;
    self.steps_left_ -= steps_per_count;
    if (self.steps_left_ > 0 && !self.stopped_) return;
    if (!self.stopped_) {
        self.stopped_ =
            Error{self.place(lua),
                  fmt::format("the script was stopped after {} million steps", max_script_steps / 1'000'000),
                  "Look for an endless loop; use at(), every() or on_tick() for what goes on in time"};
    }
    // From now on every instruction fails, so that no pcall can carry on.
    lua_sethook(lua, count_steps, LUA_MASKCOUNT, 1);
    self.raise(lua, *self.stopped_);
}

int Interpreter::call_word(lua_State* lua) {
    const Binding& binding = *static_cast<const Binding*>(lua_touserdata(lua, lua_upvalueindex(1)));
    Interpreter& self = of(lua);
    self.charge(steps_per_word);
    std::optional<Result<int>> result;
    try {
        result = binding(lua);
    } catch (const std::exception& fault) {
        result = Error::of(fault.what(), "Check the names and sizes on this line");
    }
    if (*result) return **result;
    return self.raise(lua, result->error().in(self.place(lua)));
}

int Interpreter::describe_fault(lua_State* lua) {
    Interpreter& self = of(lua);
    const std::string message =
        lua_isstring(lua, 1) != 0 ? lua_tostring(lua, 1) : "the script raised an error";
    if (!self.raised_ || !message.ends_with(self.raised_->message()))
        self.raised_ = self.explain(message, lua);
    return 1;
}

int Interpreter::raise(lua_State* lua, Error error) {
    lua_pushstring(lua, error.message().c_str());
    raised_ = std::move(error);
    return lua_error(lua);
}

Error Interpreter::explain(std::string message, lua_State* lua) const {
    const int line = take_line(message);
    Error error{line > 0 ? place_of(line) : place(lua), message.substr(0, 500), ""};
    const std::string_view marker = "nil value (global '";
    if (const std::size_t at = message.find(marker); at != std::string::npos) {
        const std::size_t start = at + marker.size();
        const std::string name = message.substr(start, message.find('\'', start) - start);
        error.fault = "'" + name + "' is not defined";
        error.remedy = remedy_for_global(lua, name);
    } else if (message.find("stack overflow") != std::string::npos) {
        error.remedy = "Look for a function that calls itself without end";
    } else if (message.find("near '<\\") != std::string::npos) {
        error.remedy = "Use plain quotes, spaces and minus signs, and keep other letters inside quotes";
    }
    return error;
}

void Interpreter::watch(const std::function<void(const Error&)>& stuck) {
    // Seconds are counted one by one, so that a machine that has been asleep does not look stuck.
    std::unique_lock lock(mutex_);
    std::uint64_t seen = 0;
    for (int seconds = 0; !closed_.wait_for(lock, std::chrono::seconds(1), [&] { return closing_; });) {
        const std::uint64_t now = crossings_;
        seconds = std::exchange(seen, now) == now && now % 2 == 1 ? seconds + 1 : 0;
        if (seconds != max_script_seconds) continue;
        stuck({place_of(last_line_), fmt::format("the script was stopped after {} seconds", seconds),
               "Look for an endless loop, or a string pattern that is too hard"});
    }
}

std::string_view Interpreter::source_line(int line) const {
    if (line < 1 || line > std::ssize(line_starts_)) return {};
    const std::string_view rest = std::string_view(source_).substr(line_starts_[line - 1], 1000);
    return rest.substr(0, rest.find('\n'));
}

std::string Interpreter::place_of(int line) const {
    return line > 0 ? fmt::format("{}:{}", file_.string(), line) : file_.string();
}

void push_vector(lua_State* lua, Vec3 vector) {
    lua_createtable(lua, 3, 0);
    for (int i = 0; i < 3; ++i) {
        lua_pushnumber(lua, vector[i]);
        lua_rawseti(lua, -2, i + 1);
    }
    luaL_setmetatable(lua, vector_type);
}

}  // namespace tetrachord
