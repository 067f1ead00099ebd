-- Soft spheres of different stiffness bounce on the ground: the stiffer, the higher and shorter the sound
gain { db = 2 }
listener { position = { 0, 0.75, 1.5 }, look_at = { 0, 0.35, 0 } }
ground { material = { base = "stone", colour = "#55585e" } }

-- One cooked ball serves all five. Pitch goes as the root of stiffness, so they lie an octave apart.
-- All are slippery, so that they stay in their row.
local rubber = { base = "rubber", young = 1e6, poisson = 0.4, loss = 0.05, friction = 0.001 }
local colours = { "#e0533d", "#eda338", "#6fbf4a", "#3b9ad9", "#8a63d2" }
local balls, pitch = {}, 1

local function drop(i)
    local start = { position = { 0.32 * (i - 3), 0.75, 0 }, velocity = { 0, 0, 0 }, spin = { 0, 0, 0 } }
    balls[i] = balls[i] or body { name = "sphere " .. i, shape = "sphere", size = 0.2, kind = "soft", material = rubber,
                                  colour = colours[i], stiffness = 4 ^ (i - 3), pitch = pitch }
    balls[i]:set(start)
end

local function drop_all()
    for i = 1, 5 do at(time() + 0.83 * (i - 1), function() drop(i) end) end
end

drop(1)
for i = 2, 5 do at(0.83 * (i - 1), function() drop(i) end) end
for i = 1, 5 do on_key(tostring(i), "drop sphere " .. i, function() drop(i) end) end
on_key("space", "drop them all again", drop_all)
on_key("t", "transpose up an octave, or back", function()
    pitch = 3 - pitch
    for _, ball in pairs(balls) do ball.pitch = pitch end
end)
