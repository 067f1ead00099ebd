// A Lua 5.4 state that can reach nothing outside itself, with limits on its work and its memory.
//
// Lua is linked as compiled for C++, so its errors are exceptions and destructors run.
#pragma once

// Not lua.hpp, which forces C linkage: Lua built as C++ has C++ linkage, except on Debian 12.
#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "formats/math.hpp"
#include "formats/os/files.hpp"

namespace tetrachord {

inline constexpr std::uint64_t max_script_bytes = 64 << 20;
inline constexpr std::size_t max_script_memory = 256 << 20;
inline constexpr std::int64_t max_script_steps = 200'000'000;  // for the set-up, and then for each tick
inline constexpr int max_script_seconds = 20;

/// A function for scripts to call. Returns how many results it has pushed.
using Binding = std::function<Result<int>(lua_State*)>;

/// A Lua value that C++ holds on to, by its place in the registry.
using Held = int;

class Interpreter {
public:
    /// `stuck` is called, on another thread, if the script stays inside one of Lua's own functions for
    /// max_script_seconds. Nothing can then stop it but ending the program.
    Interpreter(const Path& file, std::uint64_t seed, std::function<void(const Error&)> stuck);
    Interpreter(const Interpreter&) = delete;
    Interpreter& operator=(const Interpreter&) = delete;
    ~Interpreter();

    [[nodiscard]] static Interpreter& of(lua_State* lua);

    /// Makes a global function.
    void define(const std::string& name, Binding binding);
    void push_binding(Binding binding);

    /// For setting up; nothing may call the script's own code outside `protect`.
    [[nodiscard]] lua_State* state() const { return lua_; }

    /// Reads and runs the file.
    Status run();

    /// Runs `work`, which may raise Lua errors and call the script's functions.
    Status protect(const std::function<Status(lua_State*)>& work);

    /// Gives the script a fresh allowance of steps.
    void renew_allowance() { steps_left_ = max_script_steps; }

    /// Counts work that is done outside Lua against the allowance.
    void charge(std::int64_t steps) { steps_left_ -= steps; }

    /// "file:line" of the statement that is running. With a key, the line of `key = ...` within that
    /// statement.
    [[nodiscard]] std::string place(lua_State* lua, std::string_view key = {}) const;

    /// "file:line" of the function on top of the stack, which is popped.
    [[nodiscard]] std::string place_of_function(lua_State* lua) const;

    /// Finds `material = wood` in the running statement, where Lua has silently read `wood` as nil.
    Status check_for_undefined_value(lua_State* lua);

private:
    static void* allocate(void* self, void* block, std::size_t old_size, std::size_t new_size);
    static void count_steps(lua_State* lua, lua_Debug* where);
    static int call_word(lua_State* lua);
    static int describe_fault(lua_State* lua);

    void open_libraries(std::uint64_t seed);
    void watch(const std::function<void(const Error&)>& stuck);
    int raise(lua_State* lua, Error error);
    [[nodiscard]] Error explain(std::string message, lua_State* lua) const;
    [[nodiscard]] std::string_view source_line(int line) const;
    [[nodiscard]] std::string place_of(int line) const;

    Path file_;
    std::string source_;
    std::vector<std::size_t> line_starts_;
    std::deque<Binding> bindings_;

    std::size_t memory_ = 0;
    std::uint64_t objects_ = 0;  // tables, functions and coroutines made so far
    std::uint64_t objects_at_sweep_ = 0;
    Held sweep_weak_tables_ = LUA_NOREF;
    std::int64_t steps_left_ = max_script_steps;
    std::optional<Error> stopped_;  // why, once a limit has been passed
    std::optional<Error> raised_;   // the latest error, in its parts
    std::vector<std::pair<std::string, int>>
        undefined_;  // globals read as nil since the last binding, by line
    lua_State* lua_ = nullptr;

    std::atomic<std::uint64_t> crossings_{0};  // into and out of the script; odd while inside
    std::atomic<int> last_line_{0};            // where the script was when its steps were last counted
    std::mutex mutex_;
    std::condition_variable closed_;
    bool closing_ = false;
    std::thread watcher_;
};

/// Pushes a vector, as `vec` makes them.
void push_vector(lua_State* lua, Vec3 vector);

}  // namespace tetrachord
