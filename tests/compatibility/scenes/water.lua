-- Blocks of water, taps and bubbles.
local function near(a, b, share) return math.abs(a - b) <= share * math.abs(b) end

ground { sound = "none" }
body { name = "cup", mesh = "cup.obj", origin = { 0.3, 0, 0 }, fixed = true, sound = "none", tets = 24, modes = 1, tolerance = 0.05 }

local puddle = water { name = "puddle", min = { 0, 0.5, 0 }, max = { 0.04, 0.54, 0.04 }, velocity = { 0.5, 0, 0 },
                       spacing = 0.01, density = 1000, viscosity = 0.001, surface_tension = 0.072, capacity = 5000,
                       threads = 1, sleeping = true, gain = -3, pitch = 1, decay = 1, colour = "#3060c0" }
local drink = water { inside = "cup", level = 0.05 }
local spout = tap { position = { -0.3, 0.3, 0 }, rotation = { 0, 0, 0 }, parent = group {}, velocity = { 0, -0.5, 0 },
                    flow = 2e-4, duration = 0.1, limit = 100 }
local hose = tap { move = function(t) return { -0.5, 0.3, t } end, flow = 0 }

at(0.1, function()
    hose:set { flow = 1e-4, velocity = { 0, -1, 0 } }
    bubble { radius = 0.003, position = { 0, 0.1, 0 }, depth = 0.05, wall_speed = 0.2 }
end)
at(0.2, function()
    assert(near(puddle.volume, 6.4e-5, 0.01) and near(puddle.mass, 0.064, 0.01))
    assert(near(puddle.position.x, 0.12, 0.1) and near(puddle.velocity.y, -1.96, 0.1))
    assert(near(spout.volume, 2e-5, 0.3) and hose.volume > 0 and near(drink.volume, 0.06 * 0.06 * 0.03, 0.35))
    body { name = "finished", shape = "sphere", position = { 9, 9, 9 }, sound = "none" }
end)
