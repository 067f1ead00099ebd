-- Spheres fall on wooden cubes of different sizes: the larger the cube, the lower its knock
gain { db = -14 }
listener { position = { 0.1, 1.0, 1.9 }, look_at = { 0, 0.25, 0 } }
room { size = { 11, 4, 8 }, t60 = 0.7, treble = 0.6, position = { 1.3, 0, 0.8 } }
ground { material = { base = "foam", colour = "#55585e" }, restitution = 0.1, sound = "none" }

-- Pitch goes as one over size, so these five play a pentatonic scale.
local cubes, x = {}, -1.05
for i, ratio in ipairs { 1, 5 / 4, 3 / 2, 2, 5 / 2 } do
    local side = 0.5 / ratio
    cubes[i] = { x = x + side / 2, side = side }
    body { name = "cube " .. i, shape = "box", size = side, material = { base = "wood", loss = 0.006 },
           grain = { 1, 0, 0 }, modes = 24, tolerance = 0.03, position = { x + side / 2, side / 2, 0 }, fixed = true }
    x = x + side + 0.12
end

local sphere = { shape = "sphere", size = 0.05, material = "polycarbonate", colour = "#2f7fd0", lifetime = 12 }
preload(sphere)

-- Near a corner, where the lowest modes move most.
local function drop(i)
    local cube = cubes[i]
    sphere.position = { cube.x + 0.38 * cube.side, cube.side + 0.35, 0.38 * cube.side - 0.1 }
    sphere.velocity = { 0, 0, 0.39 }
    body(sphere)
end

for step, i in ipairs { 1, 2, 3, 4, 5, 0, 5, 4, 3, 2, 1, 0, 1, 3, 5, 2, 4 } do
    if i > 0 then at(0.45 * (step - 1), function() drop(i) end) end
end
for i in ipairs(cubes) do on_key(tostring(i), "drop on cube " .. i, function() drop(i) end) end
