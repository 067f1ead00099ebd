-- Stone, wood, steel and rubber fall into a tank: each traps its own bubbles, and sinks or floats
gain { db = 13 }
listener { position = { 0.1, 0.36, 0.5 }, look_at = { 0, 0.07, 0 } }
room { size = { 5, 2.6, 4 }, t60 = 0.4, treble = 0.6, position = { 0.7, 0, 0.4 } }
ground { material = "stone", sound = "none" }

local width, height, breadth, wall, depth = 0.28, 0.18, 0.16, 0.006, 0.09
local function pane(size, position)
    body { name = "tank", shape = "box", size = size, position = position, material = "glass", fixed = true,
           modes = 16, decay = 0.1, restitution = 0.2, gain = -38, opacity = 0.15 }
end
pane({ width + 2 * wall, wall, breadth + 2 * wall }, { 0, wall / 2, 0 })
for _, side in ipairs { -1, 1 } do
    pane({ width + 2 * wall, height, wall }, { 0, wall + height / 2, side * (breadth + wall) / 2 })
    pane({ wall, height, breadth }, { side * (width + wall) / 2, wall + height / 2, 0 })
end
water { name = "pool", min = { -width / 2, wall, -breadth / 2 }, max = { width / 2, wall + depth, breadth / 2 } }

local things = {
    { name = "stone", shape = "sphere", size = 0.04, material = "stone", modes = 4 },
    { name = "block", shape = "box", size = { 0.06, 0.035, 0.05 }, material = "wood", modes = 8, rotation = { 20, 30, 25 } },
    { name = "rubber", shape = "sphere", size = 0.05, kind = "soft", tets = 150,
      material = { base = "rubber", young = 2e5, density = 600, colour = "#d8452e" } },
    { name = "marble", shape = "sphere", size = 0.016, material = "steel", modes = 2 },
}
local places = { -0.07, 0.07, 0, -0.05, 0.03 }

local turn = 0
local function drop()
    local thing = things[turn % #things + 1]
    thing.gain = thing.kind ~= "soft" and -24 or 0 -- so that knocks on the glass do not drown the water
    thing.position = { places[turn % #places + 1], 0.42, 0.03 * math.sin(2.4 * turn) }
    thing.lifetime = 1.5 * #things + 1
    body(thing)
    turn = turn + 1
end
for _, thing in ipairs(things) do preload(thing) end
at(0.3, function()
    drop()
    every(1.5, drop)
end)
on_key("space", "drop the next thing", drop)
