-- Rigid bodies and the ground. It needs hit.wav.
local function near(a, b, share) return math.abs(a - b) <= (share or 1e-3) * math.abs(b) end

ground { material = "stone", size = { 0.3, 0.04, 0.2 }, bedding_loss = 0.05, friction = 0.6, restitution = 0.5,
         colour = "#808080", texture = "tetrachord:textures/stone.png", gain = -6, modes = 2, tets = 24, tolerance = 0.05 }

-- A released asset is struck near its end.
local bar = body { name = "bar", mesh = "whole.tetc", kind = "rigid", origin = { 0, 0.5, 0 }, fixed = true, sound = "modes",
                   gain = 6, pitch = 0.5, decay = 2, brightness = -3, roughness = "hit.wav", roughness_speed = 0.5 }
local pellet = { name = "pellet", shape = "sphere", size = 0.01, position = { 0.19, 0.52, 0.01 }, velocity = { 0.2, -2, 0 },
                 sound = "none", lifetime = 0.3 }
preload(pellet)
at(0.02, function() body(pellet) end)

local cooked = body { mesh = "bar.obj", units = "ft", thickness = 0.001, tets = 24, modes = 1, tolerance = 0.05,
                      material = { base = "wood", loss = 0.02 }, grain = { 1, 0, 0 }, clamp = "xmin", fixed = true,
                      sound = "auto", position = { 0, 1, 1 } }

local ball = body { name = "ball", shape = "sphere", size = 0.1, position = { 1, 0.55, 0 }, sound = "none",
                    material = { base = "steel", density = 1000, young = 1e9, poisson = 0.3 }, friction = 0.4,
                    restitution = 0.5, rolling_resistance = 0.01, color = { 1, 0, 0 }, opacity = 0.5, glow = 0.2, visible = true }
for i, shape in ipairs { "box", "cylinder", "capsule", "particle" } do
    assert(body { shape = shape, position = { 2, 0.2, i }, rotation = { 0, 10, 0 }, spin = { 0, 1, 0 }, sound = "none" }.name == shape)
end
local flyer = body { shape = "box", size = { 0.1, 0.2, 0.05 }, position = { 5, 20, 0 }, sound = "none" }
local paddle = body { shape = "box", sound = "none", move = function(t) return { -2, 1 + t, 0 } end }

local landing, impacts = nil, 0
on_impact(function() impacts = impacts + 1 end)
on_impact(ball, function(hit) landing = landing or hit end)

at(0.1, function()
    assert(near(bar.position.x, 0.1) and near(bar.mass, 0.108) and near(cooked.volume, 4e-5 * 0.3048 ^ 3))
    assert(near(bar.gain, 6) and bar.pitch == 0.5 and bar.decay == 2 and bar.brightness == -3)
    assert(near(ball.mass, 0.5236, 0.01) and ball.visible and ball.opacity == 0.5 and near(ball.glow, 0.2))
    assert(near(flyer.volume, 1e-3))
    flyer:set { position = { 5, 20, 0 }, rotation = { 0, 0, 0 }, velocity = { 0, 0, 0 }, spin = { 0, 0, 0 }, gain = 0,
                pitch = 1, decay = 1, brightness = 0, visible = false, opacity = 1, glow = 0, colour = "#ffffff",
                texture = "tetrachord:textures/wood.png" }
    flyer:push({ flyer.mass, 0, 0 })
    flyer:push({ flyer.mass, 0, 0 }, flyer.position)
    flyer.force = { 0, 0, flyer.mass }
end)
at(0.9, function()
    assert(near(flyer.velocity.x, 2, 0.01) and near(flyer.velocity.z, 0.8, 0.05) and flyer.spin:length() < 0.01)
    assert(near(paddle.position.y, 1.9, 0.02) and impacts > 1)
    assert(landing.a == ball and landing.b.name == "ground" and near(landing.point.x, 1, 0.01))
    assert(near(landing.time, math.sqrt(1 / 9.81), 0.02) and near(landing.speed, math.sqrt(9.81), 0.02))
    assert(landing.impulse > ball.mass * landing.speed and landing.impulse < 2 * ball.mass * landing.speed)
    body { name = "finished", shape = "sphere", position = { 9, 9, 9 }, sound = "none" }
end)
