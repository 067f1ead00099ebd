// The functions that a script leaves to be called: at times, every tick, for keys and for impacts.
#pragma once

#include <map>

#include "runtime/scene/scene.hpp"
#include "runtime/script/interpreter.hpp"
#include "runtime/script/keys.hpp"

namespace tetrachord {

class Callbacks {
public:
    /// Defines at, every, on_tick, on_key, on_impact and time.
    Callbacks(Interpreter& interpreter, Scene& scene);
    Callbacks(const Callbacks&) = delete;
    Callbacks& operator=(const Callbacks&) = delete;

    /// The simulated time, which inside a timer's function is that timer's own, and so may lie within a tick.
    [[nodiscard]] double now() const { return std::max(timer_time_, scene_.time()); }

    void expire(EntityId entity, double time);

    /// Has `move(time)` give the entity's pose from now on, after `turn`. Calls it once straight away.
    Status guide(lua_State* lua, EntityId entity, Held move, Quat turn);

    // These run inside Interpreter::protect.

    /// The timers that fall in the coming tick, then on_tick, then the movers.
    Status before_tick(lua_State* lua);
    void after_tick(lua_State* lua);
    void press(lua_State* lua, std::string_view key, bool down);

    [[nodiscard]] bool binds(std::string_view key) const;
    [[nodiscard]] std::vector<KeyHelp> keys() const;

private:
    struct Timer {
        Held function = LUA_NOREF;
        double period = 0;  // s; 0 for once
        EntityId expiring;  // removed, in place of a function
    };
    struct Binding {
        KeyHelp help;
        Held down;
        Held up;
    };
    struct Listener {
        Held function;
        EntityId entity;  // null for every impact
    };
    struct Mover {
        EntityId entity;
        Held function;
        Quat turn;
    };

    Result<int> add_timer(lua_State* lua, bool repeating);
    Result<int> add_key(lua_State* lua);
    Result<int> add_listener(lua_State* lua);
    void run_timers(lua_State* lua);
    Result<Pose> moved_pose(lua_State* lua, const Mover& mover, double time);
    void tell(lua_State* lua, Listener listener, const EntityImpact& impact);

    Interpreter& interpreter_;
    Scene& scene_;
    std::multimap<double, Timer> timers_;  // by time, then in order of making
    double timer_time_ = 0;
    std::vector<Held> tickers_;
    std::vector<Binding> bindings_;
    std::vector<Listener> listeners_;
    std::vector<Mover> movers_;
};

}  // namespace tetrachord
