-- A tap fills a wine glass, whose air rings higher, and whose wall lower, as the water rises
gain { db = -3 }
listener { position = { 0.12, 0.3, 0.42 }, look_at = { 0, 0.15, 0 } }
room { size = { 5, 2.6, 4 }, t60 = 0.4, treble = 0.6, position = { 0.7, 0, 0.4 } }
ground { material = "wood", sound = "none" }

body { name = "glass", mesh = "../meshes/wine_glass.obj", material = "glass", origin = { 0, 0, 0 }, modes = 24 }

local spout = group { name = "spout", position = { -0.012, 0.3, 0 } }
body { name = "pipe", parent = spout, shape = "cylinder", size = { 0.016, 0.08, 0.016 }, material = "steel",
       position = { 0, 0.0435, 0 }, fixed = true, sound = "none" }
local flow = 5.5e-5
local stream = tap { name = "stream", parent = spout, spacing = 0.006, velocity = { 0, -0.5, 0 }, flow = flow,
                     limit = 1500 }

-- A bead flies at the side of the bowl and bounces off.
local bead = { name = "bead", shape = "sphere", size = 0.008, material = "wood", modes = 2, lifetime = 0.2,
               position = { 0.1, 0.162, 0 }, velocity = { -0.8, 0.45, 0 } }
preload(bead)
local function ring() body(bead) end

-- Ring it empty; then three times over, pour a little and ring it again.
stream.flow = 0
at(0.1, ring)
for round = 0, 2 do
    local start = 1 + 3.4 * round
    at(start, function() stream.flow = flow end)
    at(start + 1.9, function() stream.flow = 0 end)
    at(start + 2.6, ring)
end
at(11.5, function() every(3, ring) end)

on_key("space", "pour", function() stream.flow = flow end, function() stream.flow = 0 end)
on_key("enter", "ring the glass", ring)
