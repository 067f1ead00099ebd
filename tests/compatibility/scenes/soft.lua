-- Soft bodies, cooked and placed by hand.
local function near(a, b, share) return math.abs(a - b) <= share * math.abs(b) end

ground { sound = "none" }
for _, integrator in ipairs { "implicit_euler", "implicit_midpoint", "bdf2" } do
    soft_physics { integrator = integrator, sub_steps = 0 }
end
local post = body { shape = "box", size = 0.05, position = { 3, 1.2, 0 }, fixed = true, sound = "none" }

local ball = body { name = "ball", kind = "soft", shape = "sphere", size = 0.2, wall = 0.03, tets = 100, modes = 1,
                    tolerance = 0.05, position = { 0, 0.11, 0 }, pressure = 1000, stiffness = 1, damping = 2,
                    sound = "modes", travel_delay = true }
local held = body { kind = "shape_matched", mesh = "whole.tetc", stiffness = 1e-4, position = { 1, 1, 0 }, sound = "none",
                    pins = { { 0.9, 1, 0 }, { min = { 1.05, 0.9, -0.1 }, max = { 1.2, 1.1, 0.1 } } } }
local hung = body { kind = "particles", mesh = "whole.tetc", stiffness = 1e-4, position = { 3, 1, 0 }, sound = "none",
                    orthotropy = { 1, 2, 1 }, pins = { { at = { 2.9, 1, 0 }, to = post },
                                                       { min = { 3.05, 0.9, -0.1 }, max = { 3.2, 1.1, 0.1 }, to = post } } }

network { name = "pendulum", position = { 5, 0, 0 }, radius = 0.02, friction = 0.3, stiffness = 2, damping = 1,
          sound = "springs", travel_delay = false, pitch = 8, gain = -6, colour = "#3060c0" }
local top = particle { position = { 0, 1, 0 }, pinned = true }
local bob = particle { name = "bob", position = { 0, 0.8, 0 }, mass = 0.5, velocity = { 0, 0, 0 } }
spring { from = top, to = bob, stiffness = 100, damping = 10, length = 0.2, trace = true }

network { position = { 3, 2, 0 }, velocity = { 0, 0, 0 }, spin = { 0, 0, 0 }, pressure = 10, sound = "auto" }
local corners = { particle { position = { 0, 0, 0 }, anchor = post }, particle { position = { 0.1, 0, 0 } },
                  particle { position = { 0, 0.1, 0 } }, particle { position = { 0, 0, 0.1 } } }
for a = 1, 4 do
    for b = 1, a - 1 do spring { from = corners[a], to = corners[b] } end
end
for _, f in ipairs { { 1, 3, 2 }, { 1, 2, 4 }, { 1, 4, 3 }, { 2, 3, 4 } } do
    face { corners[f[1]], corners[f[2]], corners[f[3]] }
end

at(0.5, function()
    assert(near(held.position.y, 1, 0.05) and near(hung.position.y, 1, 0.05))
    held.pins = { { 1, 1, 0 } }
    held:remove()
    hung:remove()
    ball:set { pressure = 2000, stiffness = 1.5, damping = 1 }
end)
at(0.95, function()
    assert(near(0.8 - bob.position.y, 0.5 * 9.81 / 200, 0.05) and bob.velocity:length() < 0.02)
    assert(near(ball.position.y, 0.1, 0.15) and near(corners[1].position.y, 2, 0.01))
    bob:set { position = { 5, 0.8, 0 }, velocity = { 0, 0.1, 0 } }
    body { name = "finished", shape = "sphere", position = { 9, 9, 9 }, sound = "none" }
end)
