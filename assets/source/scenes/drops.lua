-- A coin whirrs down, a ping-pong ball bounces out, and marbles fall on stone, wood and a steel tray
gain { db = -11 }
listener { position = { 0, 0.38, 0.55 }, look_at = { 0, 0.04, 0 } }
room { size = { 4, 2.6, 3.5 }, t60 = 0.4, treble = 0.6 }
ground { material = "stone" }
body { name = "board", shape = "box", size = { 0.18, 0.02, 0.24 }, material = "wood", position = { 0, 0.01, -0.16 },
       fixed = true, modes = 32, tolerance = 0.03 }
body { name = "tray", shape = "box", size = { 0.18, 0.001, 0.24 }, material = "steel", position = { 0.24, 0.01, -0.16 },
       fixed = true, decay = 0.1, modes = 64, tolerance = 0.03 }

-- Nothing here states a restitution: each rhythm follows from the two bodies that meet.
local marble = { name = "marble", shape = "sphere", size = 0.016, material = "glass", colour = "#2f7fd0", lifetime = 4 }
local ball = { name = "ping-pong ball", shape = "sphere", size = 0.04, wall = 0.00039, colour = "#f5f0e6",
               material = { base = "abs", young = 2.2e9, density = 1400 }, position = { -0.14, 0.14, 0.08 },
               modes = 32, tolerance = 0.03, lifetime = 8 }
local radius, thickness, tilt = 0.015, 0.002, math.rad(24)
local spin = math.sqrt(4 * 9.81 * math.sin(tilt) / radius)
local coin = { name = "coin", shape = "cylinder", size = { 2 * radius, thickness, 2 * radius }, material = "brass",
               position = { 0.12, radius * math.sin(tilt) + thickness / 2 * math.cos(tilt), 0.1 },
               rotation = { 0, 0, math.deg(tilt) }, spin = { spin * math.cos(tilt), spin * math.sin(tilt), 0 },
               gain = 16, modes = 16, tolerance = 0.03, lifetime = 8 }
for _, each in ipairs { marble, ball, coin } do preload(each) end

local function drop_marble(surface, x)
    return function()
        caption("A marble on " .. surface)
        marble.position = { x, 0.12, -0.13 }
        body(marble)
    end
end

local acts = {
    { 0.1, "a ping-pong ball", function() caption("A ping-pong ball") body(ball) end },
    { 6, "a marble on stone", drop_marble("stone", -0.22) },
    { 10.2, "a marble on wood", drop_marble("wood", 0.02) },
    { 11.7, "a marble on the tray", drop_marble("a thin steel tray", 0.26) },
    { 13.2, "a coin", function() caption("A coin") body(coin) end },
}
for number, act in ipairs(acts) do
    at(act[1], act[3])
    on_key(tostring(number), act[2], act[3])
end
