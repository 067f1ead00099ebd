-- A scripted cube of springs is shot with particles; keys change its stiffness, damping and gravity
gain { db = -7 }
camera { position = { 0.45, 0.5, 0.95 }, look_at = { 0, 0.17, 0 } }
room { size = { 5, 2.6, 4 }, t60 = 0.4, treble = 0.6, position = { 0.7, 0, 0.4 } }
ground { material = { base = "stone", colour = "#55585e" }, sound = "none" }

local cube = network { name = "cube", radius = 0.012, colour = "#f0b541", position = { 0, 0.24, 0 }, rotation = { 2, 0, 3 }, pitch = 6 }
local step, nodes = 0.12, {}
local function node(p) return nodes[p[1] .. "," .. p[2] .. "," .. p[3]] end

-- Each particle is joined to those of its 26 neighbours that are already there.
for i = 0, 26 do
    local p = vec(i % 3, i // 3 % 3, i // 9)
    local made = particle { position = (p - vec(1, 1, 1)) * step, mass = 0.05 }
    for j = 0, 26 do
        local other = node(p + vec(j % 3 - 1, j // 3 % 3 - 1, j // 9 - 1))
        if other then spring { from = other, to = made, stiffness = 400, damping = 0.25, trace = i == 1 } end
    end
    nodes[p[1] .. "," .. p[2] .. "," .. p[3]] = made
end

-- Faces stop the shots, and move the air.
local axes = { vec(1, 0, 0), vec(0, 1, 0), vec(0, 0, 1) }
for i, w in ipairs(axes) do
    local u, v = axes[i % 3 + 1], axes[(i + 1) % 3 + 1]
    for j = 0, 3 do
        local near = u * (j % 2) + v * (j // 2)
        local far = near + w * 2
        face { node(near), node(near + v), node(near + u + v), node(near + u) }
        face { node(far), node(far + u), node(far + u + v), node(far + v) }
    end
end

local function shoot(from, direction)
    body { name = "shot", shape = "particle", size = 0.016, material = "steel", sound = "none", lifetime = 3,
           position = from + direction * 0.15, velocity = direction * 9 }
end

local by_hand = false
every(0.7, function()
    if by_hand or time() < 1 then return end
    local from = camera().position
    local target = cube.position + vec(math.random() - 0.5, math.random() + 0.3, math.random() - 0.5) * 0.12
    shoot(from, (target - from):unit())
end)

local function show()
    caption(("stiffness x%g, damping x%g, gravity %s"):format(cube.stiffness, cube.damping, gravity().y < 0 and "on" or "off"))
end
local function scale(key, help, property, factor)
    on_key(key, help, function()
        cube[property] = math.max(1 / 16, math.min(cube[property] * factor, 64))
        show()
    end)
end
scale("1", "softer", "stiffness", 0.5)
scale("2", "stiffer", "stiffness", 2)
scale("3", "less damping", "damping", 0.5)
scale("4", "more damping", "damping", 2)
on_key("g", "gravity on or off", function()
    gravity { 0, gravity().y < 0 and 0 or -9.81, 0 }
    show()
end)
on_key("space", "shoot", function()
    by_hand = true
    shoot(aim())
end)
show()
