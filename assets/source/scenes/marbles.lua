-- Glass marbles circle and clatter in a bowl
gain { db = -9 }
listener { position = { 0.05, 0.3, 0.26 }, look_at = { 0, 0.03, 0 } }
room { size = { 5, 2.6, 4 }, t60 = 0.4, treble = 0.6, position = { 0.7, 0, 0.4 } }
ground { material = "stone" }
body { name = "bowl", mesh = "../meshes/bowl.obj", material = "ceramic", origin = { 0, 0, 0 }, gain = 10 }

local colours = { "#2f7fd0", "#d8452f", "#3aa655", "#f0b429", "#8e5bc7", "#22b5b0", "#e879a6" }
local sanded_glass = { base = "glass", name = "marble", rolling_resistance = 0.008, roughness = 3e-5 }
local count = 0

-- Each is let go just inside the rim, rolling along it.
local function marble()
    count = count + 1
    local angle = 2.4 * count
    local outward, along = vec(math.cos(angle), 0, math.sin(angle)), vec(-math.sin(angle), 0, math.cos(angle))
    local velocity, off_wall = along * (count == 1 and 1.05 or 0.8 - 0.1 * count), outward * -0.93 + vec(0, 0.36, 0)
    body {
        name = "marble", shape = "sphere", size = 0.016, material = sanded_glass,
        colour = colours[(count - 1) % #colours + 1],
        position = outward * 0.0594 + vec(0, 0.0499, 0), velocity = velocity, spin = off_wall:cross(velocity) / 0.008,
    }
end

marble()
for _, t in ipairs { 3, 4.5, 5.4, 6, 6.4, 6.7 } do at(t, marble) end
on_key("space", "another marble", marble)
