-- A hollow ball is thrown at a wall, and inflated and deflated: pressure changes its size, bounce and pitch
gain { db = -3 }
listener { position = { 0.35, 0.65, 1.9 }, look_at = { 0.2, 0.38, 0 } }
ground { material = { base = "stone", colour = "#55585e" } }
light { direction = { -0.45, -0.75, -0.5 } }
body { name = "wall", shape = "box", size = { 0.1, 0.9, 0.7 }, position = { -0.5, 0.45, 0 }, fixed = true,
       material = { base = "stone", colour = "#b9a58c" }, modes = 24, tets = 100, tolerance = 0.05 }

-- Unseen walls keep the ball in view.
for _, side in ipairs { { 1.45, 0.5, 0 }, { -1.05, 0.5, 0 }, { 0.2, 1.55, 0 }, { 0.2, 0.5, 0.85 }, { 0.2, 0.5, -0.85 } } do
    local across = side[3] ~= 0 and { 3, 3, 1 } or (side[2] > 1 and { 3, 1, 3 } or { 1, 3, 3 })
    body { name = "bound", shape = "box", size = across, position = side, fixed = true, visible = false, sound = "none" }
end

local ball = body { name = "ball", shape = "sphere", size = 0.22, wall = 0.004, tets = 600, kind = "soft", colour = "#e2762c",
                    material = { base = "rubber", young = 6e6, poisson = 0.45, loss = 0.15 }, pressure = 20000 }

local function throw()
    ball:set { position = { 0.6, 0.4, 0 }, velocity = { -3.2, 1.5, 0 }, spin = { 0, 0, 0 } }
end

-- The window's slider adds to the ball's own pressure, so the keys and the caption go by the total.
local function pump(pascals)
    ball.pressure = ball.pressure + math.max(0, math.min(pascals, 60000)) - ball.total_pressure
end
on_tick(function() caption(("%.1f kPa"):format(ball.total_pressure / 1000)) end)

-- It runs through the pressures by itself until a key or the slider takes over.
local by_hand, round = false, 0
local pressures = { 20000, 40000, 60000, 30000, 8000, 0 }
throw()
every(1.5, function()
    if by_hand then return end
    round = round + 1
    if ball.total_pressure == ball.pressure then pump(pressures[round % #pressures + 1]) end
    at(time() + 0.2, throw)
end)

local function key(name, help, action)
    on_key(name, help, function() by_hand = true; action() end)
end
key("i", "inflate", function() pump(ball.total_pressure + 5000) end)
key("k", "deflate", function() pump(ball.total_pressure - 5000) end)
key("space", "throw it", throw)
on_key("t", "transpose up two octaves, or back", function() ball.pitch = ball.pitch == 1 and 4 or 1 end)
