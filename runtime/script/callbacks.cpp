#include "runtime/script/callbacks.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "formats/os/text.hpp"
#include "runtime/script/script.hpp"

namespace tetrachord {
namespace {

constexpr std::size_t max_callbacks = 1'000'000;  // of each kind
constexpr std::int64_t steps_per_callback = 100;
constexpr double tick_length = 1.0 / ticks_per_second;
constexpr double time_slack = 1e-9;  // s, so that a time meant to be on a tick's edge is

Status room_for_callback(std::size_t count) {
    if (count < max_callbacks) return {};
    return Error::of(fmt::format("more than {} callbacks are waiting", max_callbacks),
                     "Look for a loop that adds them without end");
}

void push_held(lua_State* lua, Held held) {
    Interpreter::of(lua).charge(steps_per_callback);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, held);
}

/// Calls a function with a time, and tells whether it wants to be called again.
bool call_with_time(lua_State* lua, Held function, double time) {
    push_held(lua, function);
    lua_pushnumber(lua, time);
    lua_call(lua, 1, 1);
    const bool again = !lua_isboolean(lua, -1) || lua_toboolean(lua, -1) != 0;
    lua_pop(lua, 1);
    return again;
}

}  // namespace

Callbacks::Callbacks(Interpreter& interpreter, Scene& scene) : interpreter_(interpreter), scene_(scene) {
    interpreter.define("at", [this](lua_State* lua) { return add_timer(lua, false); });
    interpreter.define("every", [this](lua_State* lua) { return add_timer(lua, true); });
    interpreter.define("on_key", [this](lua_State* lua) { return add_key(lua); });
    interpreter.define("on_impact", [this](lua_State* lua) { return add_listener(lua); });
    interpreter.define("on_tick", [this](lua_State* lua) -> Result<int> {
        TETRACHORD_TRY(room_for_callback(tickers_.size()));
        const Result<Held> function = hold_function(lua, 1, "on_tick");
        TETRACHORD_TRY(function);
        tickers_.push_back(*function);
        return 0;
    });
    interpreter.define("time", [this](lua_State* lua) -> Result<int> {
        lua_pushnumber(lua, now());
        return 1;
    });
}

Result<int> Callbacks::add_timer(lua_State* lua, bool repeating) {
    const Result<double> seconds = repeating ? read_number(lua, 1, "the period", {1e-3, 1e9, " s"})
                                             : read_number(lua, 1, "the time", {0, 1e9, " s"});
    TETRACHORD_TRY(seconds);
    TETRACHORD_TRY(room_for_callback(timers_.size()));
    const Result<Held> function = hold_function(lua, 2, repeating ? "every" : "at");
    TETRACHORD_TRY(function);
    timers_.emplace(repeating ? now() + *seconds : std::max(now(), *seconds),
                    Timer{*function, repeating ? *seconds : 0});
    return 0;
}

Result<int> Callbacks::add_key(lua_State* lua) {
    const Result<std::string> typed = read_text(lua, 1, "the key");
    TETRACHORD_TRY(typed);
    const std::string key = lower_case(*typed);
    if (const std::vector<std::string> names = key_names(); std::ranges::find(names, key) == names.end()) {
        return Error::of("there is no key '" + *typed + "'", suggest(key, names));
    }
    const bool described = lua_type(lua, 2) == LUA_TSTRING;
    const int first = described ? 3 : 2;
    const Result<std::string> action = described ? read_text(lua, 2, "the description") : std::string();
    TETRACHORD_TRY(action);
    const Result<Held> down = hold_function(lua, first, "on_key");
    TETRACHORD_TRY(down);
    const Result<Held> up =
        lua_isnoneornil(lua, first + 1) ? LUA_NOREF : hold_function(lua, first + 1, "on_key");
    TETRACHORD_TRY(up);

    const Binding binding{{key, *action}, *down, *up};
    const auto old =
        std::ranges::find_if(bindings_, [&](const Binding& each) { return each.help.key == key; });
    if (old == bindings_.end()) {
        bindings_.push_back(binding);
        return 0;
    }
    for (const Held held : {old->down, old->up}) luaL_unref(lua, LUA_REGISTRYINDEX, held);
    *old = binding;
    return 0;
}

Result<int> Callbacks::add_listener(lua_State* lua) {
    TETRACHORD_TRY(room_for_callback(listeners_.size()));
    const bool selective = lua_gettop(lua) > 1;
    const Result<EntityId> entity = selective ? read_entity(scene_, lua, 1, "on_impact's body") : EntityId{};
    TETRACHORD_TRY(entity);
    const Result<Held> function = hold_function(lua, selective ? 2 : 1, "on_impact");
    TETRACHORD_TRY(function);
    listeners_.push_back({*function, *entity});
    return 0;
}

void Callbacks::expire(EntityId entity, double time) {
    timers_.emplace(time, Timer{.expiring = entity});
}

Status Callbacks::guide(lua_State* lua, EntityId entity, Held move, Quat turn) {
    const Mover mover{entity, move, turn};
    movers_.push_back(mover);
    const Result<Pose> pose = moved_pose(lua, mover, scene_.time());
    TETRACHORD_TRY(pose);
    Entity* moved = scene_.find(entity);
    return moved != nullptr ? scene_.place(*moved, *pose) : Status{};
}

Result<Pose> Callbacks::moved_pose(lua_State* lua, const Mover& mover, double time) {
    Pose pose = scene_.find(mover.entity)->local;
    const int top = lua_gettop(lua);
    push_held(lua, mover.function);
    lua_pushnumber(lua, time);
    lua_call(lua, 1, 2);
    const Result<Vec3> position = lua_isnil(lua, top + 1)
                                      ? pose.position
                                      : read_vector(lua, top + 1, "the position from `move`", position_range);
    const Result<Quat> rotation =
        lua_isnil(lua, top + 2) ? no_rotation : read_rotation(lua, top + 2, "the rotation from `move`");
    if (!position || !rotation) {
        push_held(lua, mover.function);
        return (position ? rotation.error() : position.error()).in(interpreter_.place_of_function(lua));
    }
    pose = {*position, lua_isnil(lua, top + 2) ? pose.rotation : *rotation * mover.turn};
    lua_settop(lua, top);
    return pose;
}

void Callbacks::run_timers(lua_State* lua) {
    const double end = scene_.time() + tick_length - time_slack;
    while (!timers_.empty() && timers_.begin()->first < end) {
        const auto [time, timer] = *timers_.begin();
        timers_.erase(timers_.begin());
        timer_time_ = time;
        if (timer.expiring) {
            scene_.remove(timer.expiring);
        } else if (call_with_time(lua, timer.function, time) && timer.period > 0) {
            timers_.emplace(time + timer.period, timer);
        } else {
            luaL_unref(lua, LUA_REGISTRYINDEX, timer.function);
        }
    }
    timer_time_ = 0;
}

Status Callbacks::before_tick(lua_State* lua) {
    run_timers(lua);

    // A callback may add others, which wait for the next tick.
    for (const Held ticker : std::vector(tickers_)) {
        if (call_with_time(lua, ticker, scene_.time())) continue;
        std::erase(tickers_, ticker);
        luaL_unref(lua, LUA_REGISTRYINDEX, ticker);
    }

    for (std::size_t i = 0; i < movers_.size(); ++i) {  // NOLINT(modernize-loop-convert): it may grow
        const Mover mover = movers_[i];
        if (scene_.find(mover.entity) == nullptr) continue;
        const Result<Pose> pose = moved_pose(lua, mover, scene_.time() + tick_length);
        TETRACHORD_TRY(pose);
        if (Entity* entity = scene_.find(mover.entity)) entity->local = *pose;
    }
    const auto orphaned = [&](const auto& callback) {
        const bool gone = callback.entity && scene_.find(callback.entity) == nullptr;
        if (gone) luaL_unref(lua, LUA_REGISTRYINDEX, callback.function);
        return gone;
    };
    std::erase_if(movers_, orphaned);
    std::erase_if(listeners_, orphaned);
    return {};
}

void Callbacks::after_tick(lua_State* lua) {
    const std::size_t count = listeners_.size();
    for (const EntityImpact& impact : scene_.impacts()) {
        for (std::size_t i = 0; i < count; ++i) tell(lua, listeners_[i], impact);
    }
}

void Callbacks::tell(lua_State* lua, Listener listener, const EntityImpact& impact) {
    const auto [a, b] =
        listener.entity == impact.b ? std::pair{impact.b, impact.a} : std::pair{impact.a, impact.b};
    if (listener.entity && listener.entity != a) return;
    if (scene_.find(a) == nullptr || scene_.find(b) == nullptr) return;
    push_held(lua, listener.function);
    lua_createtable(lua, 0, 6);
    for (const auto& [key, id] : {std::pair{"a", a}, {"b", b}}) {
        push_entity(lua, id);
        lua_setfield(lua, -2, key);
    }
    for (const auto& [key, value] :
         {std::pair{"time", impact.time}, {"impulse", impact.impulse}, {"speed", impact.speed}}) {
        lua_pushnumber(lua, value);
        lua_setfield(lua, -2, key);
    }
    push_vector(lua, impact.point);
    lua_setfield(lua, -2, "point");
    lua_call(lua, 1, 0);
}

void Callbacks::press(lua_State* lua, std::string_view key, bool down) {
    for (const Binding& binding : bindings_) {
        if (binding.help.key != key || (!down && binding.up == LUA_NOREF)) continue;
        push_held(lua, down ? binding.down : binding.up);
        return lua_call(lua, 0, 0);
    }
}

bool Callbacks::binds(std::string_view key) const {
    return std::ranges::any_of(bindings_, [&](const Binding& binding) { return binding.help.key == key; });
}

std::vector<KeyHelp> Callbacks::keys() const {
    std::vector<KeyHelp> help(bindings_.size());
    std::ranges::transform(bindings_, help.begin(), &Binding::help);
    return help;
}

}  // namespace tetrachord
