-- A table is struck at its middle and at its edge, then a cylinder rolls across it
gain { db = 0 }
listener { position = { 0.5, 1.35, 1.6 }, look_at = { 0, 0.45, 0 } }
room { size = { 7, 2.8, 5.5 }, t60 = 0.5, treble = 0.6, position = { 0.9, 0, 0.5 } }
ground { material = "stone" }
body { name = "table", mesh = "../meshes/table.obj", material = "wood", origin = { 0, 0, 0 }, fixed = true,
       tolerance = 0.03 }

local top = 0.74
local ball = { shape = "sphere", size = 0.035, material = "wood", colour = "#d8452f" }
local cylinder = { name = "cylinder", shape = "cylinder", size = { 0.03, 0.03, 0.4 }, material = "steel",
                   rolling_resistance = 0.028, gain = 20, decay = 3, modes = 16, tolerance = 0.03 }
preload(ball)
preload(cylinder)

-- The ball is caught at the top of its first bounce, so that each place is heard once.
local function knock(name, x, z)
    caption("Struck at its " .. name)
    ball.name, ball.position, ball.lifetime = name, { x, top + 0.05, z }, 0.12
    body(ball)
end

local rolled
local function roll()
    caption("The cylinder and the table both sound")
    local speed, radius = 0.44, 0.015
    cylinder.position = { -0.5, top + radius + 0.00005, 0 }
    cylinder.velocity, cylinder.spin = { speed, 0, 0 }, { 0, 0, -speed / radius }
    if rolled then rolled:remove() end
    rolled = body(cylinder)
end

for _, t in ipairs { 0.2, 0.9 } do at(t, function() knock("middle", 0, 0) end) end
for _, t in ipairs { 1.8, 2.5 } do at(t, function() knock("edge", 0.1, 0.33) end) end
at(3.5, roll)
on_key("1", "strike the middle", function() knock("middle", 0, 0) end)
on_key("2", "strike the edge", function() knock("edge", 0.1, 0.33) end)
on_key("space", "roll a cylinder", roll)
