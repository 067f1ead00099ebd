-- Runs before every script: closes the holes that Lua's own library leaves, and adds vectors.
local vector, stopped, charge, least_key, sorted_keys = ...

local error, rawget, rawset, select, type = error, rawget, rawset, select, type
local raw_next, collect = next, collectgarbage

dofile, loadfile, load, collectgarbage, warn, string.dump = nil

-- Finalisers, and message handlers after a stop, would run with the instruction count switched off.
local raw_setmetatable, raw_xpcall = setmetatable, xpcall
local weak_modes = raw_setmetatable({}, { __mode = "k" }) -- by metatable; see sweep_weak_tables
local any_weak = false
function setmetatable(object, meta)
    if type(meta) == "table" and rawget(meta, "__gc") ~= nil then error("a scene cannot use __gc", 0) end
    if type(meta) == "table" and rawget(meta, "__mode") ~= nil then
        any_weak, weak_modes[meta], meta.__mode = true, meta.__mode, nil
    end
    return raw_setmetatable(object, meta)
end
function xpcall(work, handler, ...)
    return raw_xpcall(work, function(fault) return stopped() and fault or handler(fault) end, ...)
end

-- These loop in C, where instructions are not counted.
local raw_rep, raw_move = string.rep, table.move
function string.rep(text, count, separator)
    if text == "" then charge(count) end
    return raw_rep(text, count, separator)
end
function table.move(from, first, last, ...)
    charge(last + 0.0 - first)
    return raw_move(from, first, last, ...)
end

-- Lua orders a table's keys differently on every run, and with them the bodies that a loop makes.
local walks = raw_setmetatable({}, { __mode = "k" }) -- by table: its sorted keys, while `next` goes through them
local function start_walk(object, key)
    local keys = sorted_keys(object)
    if rawget(object, key) == nil then -- cleared since it was given, and still the place to go on from
        local with_key = { [key] = true }
        for i = 1, #keys do with_key[keys[i]] = true end
        keys = sorted_keys(with_key)
    end
    local places = {}
    for i = 1, #keys do places[keys[i]] = i end
    walks[object] = { keys = keys, places = places }
    return walks[object]
end
function next(object, key)
    if type(object) ~= "table" then error("next needs a table, not " .. type(object), 0) end
    if key == nil then
        walks[object], key = nil, least_key(object)
        if key == nil then return nil end
        return key, rawget(object, key)
    end
    local walk = walks[object]
    if not (walk and walk.places[key]) then walk = start_walk(object, key) end
    for at = walk.places[key] + 1, #walk.keys do
        local value = rawget(object, walk.keys[at])
        if value ~= nil then return walk.keys[at], value end
    end
    walks[object] = nil
    return nil
end
local raw_pairs = pairs
function pairs(object)
    local step, state, first = raw_pairs(object)
    if step ~= raw_next then return step, state, first end
    if type(state) ~= "table" then error("pairs needs a table, not " .. type(state), 0) end
    local keys, at = sorted_keys(state), 0
    return function()
        repeat at = at + 1 until keys[at] == nil or state[keys[at]] ~= nil
        if keys[at] ~= nil then return keys[at], state[keys[at]] end
    end
end

local raw_randomseed = math.randomseed
function math.randomseed(...)
    if select("#", ...) > 0 then raw_randomseed(...) end
end

local axes, methods = { x = 1, y = 2, z = 3 }, {}
local function make(x, y, z) return raw_setmetatable({ x, y, z }, vector) end
function vec(x, y, z)
    if type(x) == "table" then x, y, z = x[1] or x.x, x[2] or x.y, x[3] or x.z end
    return make(x or 0, y or 0, z or 0)
end
function vector.__index(v, key) return axes[key] and rawget(v, axes[key]) or methods[key] end
function vector.__newindex(v, key, value) rawset(v, axes[key] or key, value) end
function vector.__add(a, b) return make(a[1] + b[1], a[2] + b[2], a[3] + b[3]) end
function vector.__sub(a, b) return make(a[1] - b[1], a[2] - b[2], a[3] - b[3]) end
function vector.__unm(a) return make(-a[1], -a[2], -a[3]) end
function vector.__div(a, k) return make(a[1] / k, a[2] / k, a[3] / k) end
function vector.__mul(a, k)
    if type(a) == "number" then a, k = k, a end
    return make(a[1] * k, a[2] * k, a[3] * k)
end
function vector.__tostring(a) return ("{ %g, %g, %g }"):format(a[1], a[2], a[3]) end
function methods.dot(a, b) return a[1] * b[1] + a[2] * b[2] + a[3] * b[3] end
function methods.cross(a, b)
    return make(a[2] * b[3] - a[3] * b[2], a[3] * b[1] - a[1] * b[3], a[1] * b[2] - a[2] * b[1])
end
function methods.length(a) return a:dot(a) ^ 0.5 end
function methods.unit(a) return a:length() > 0 and a / a:length() or a end

-- When Lua's collector runs depends on its hash seed. So tables are weak only during this collection, which the
-- interpreter calls for at moments that repeat.
local function sweep_weak_tables()
    if not any_weak then return end
    for meta, mode in raw_next, weak_modes do rawset(meta, "__mode", mode) end
    for object in raw_next, walks do walks[object] = nil end
    collect()
    for meta in raw_next, weak_modes do rawset(meta, "__mode", nil) end
end
return sweep_weak_tables
