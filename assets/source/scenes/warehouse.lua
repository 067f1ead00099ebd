-- A steel door, an oil drum, a barrel, a tin and bottles are knocked about in a hall
gain { db = -18 }
room { size = { 14, 5, 10 }, t60 = 1.5, treble = 0.6 }
listener { position = { 0.1, 1.35, 2.6 }, look_at = { 0, 0.75, -0.5 } }
ground { material = "concrete" }

-- Drafts: a few modes are solved, and the tail carries the rest of the band.
local function prop(name, keys)
    keys.name, keys.mesh = name, "../meshes/" .. (keys.mesh or name) .. ".obj"
    keys.modes, keys.tolerance, keys.tets = keys.modes or 16, keys.tolerance or 0.3, 300
    return body(keys)
end

local function scenery(size, position, material, colour)
    body { name = "scenery", shape = "box", size = size, position = position, material = material, colour = colour,
           fixed = true, sound = "none" }
end

-- Paint and hinges take far more from a sheet than bare steel does.
local function painted(colour)
    return { base = "steel", loss = 2e-3, alpha = 4, colour = colour, metallic = 0.2, shine = 0.4 }
end

prop("door", { material = painted "#56707c", origin = { -1.2, 0.02, -1.2 }, fixed = true, gain = 12 })
scenery({ 1.6, 2.6, 0.2 }, { -2.47, 1.3, -1.25 }, "concrete")
scenery({ 4, 2.6, 0.2 }, { 1.27, 1.3, -1.25 }, "concrete")
scenery({ 0.94, 0.56, 0.2 }, { -1.2, 2.32, -1.25 }, "concrete")
prop("drum", { mesh = "oil_drum", material = painted "#a8382a", origin = { -0.1, 0, -0.5 }, fixed = true, gain = 8,
               tolerance = 0.03 })
prop("barrel", { material = "wood", origin = { 0.75, 0, -0.5 }, fixed = true, tolerance = 0.1 })

local bench = 0.6
scenery({ 0.6, bench, 0.35 }, { 0.95, bench / 2, 0.6 }, "wood", "#8a7556")
for i, colour in ipairs { "#2f6b3a", "#6b4a1f", "#2f6b3a" } do
    prop("bottle_" .. i, { mesh = "bottle", material = "glass", colour = colour, opacity = 0.8, tolerance = 0.05,
                           origin = { 0.63 + 0.16 * i, bench, 0.6 }, fixed = true, pitch = 0.84 + 0.08 * i, gain = 8 })
end
local tin = prop("tin", { material = { base = "steel", loss = 2e-3 }, origin = { -0.5, 0, 0.6 }, restitution = 0.4,
                          tolerance = 0.1 })

local function ball(material, size, colour)
    local keys = { name = material .. "_ball", shape = "sphere", size = size, material = material, colour = colour,
                   sound = "none" }
    return function(target, velocity, lifetime)
        -- It is let go a tenth of a second from its target.
        keys.position = target - velocity * 0.1 + vec(0, 0.049, 0)
        keys.velocity, keys.lifetime = velocity, lifetime or 0.3
        body(keys)
    end
end
local steel, wood, rubber = ball("steel", 0.025), ball("wood", 0.07), ball("rubber", 0.07, "#303030")
local bead, cork = ball("wood", 0.02), ball("cork", 0.04)

local acts = {
    { "the door", function() wood(vec(-1.05, 1.05, -1.16), vec(0, 0, -2.5)) end },
    { "the drum's side", function() steel(vec(-0.1, 0.46, -0.2), vec(0, 0, -1.5)) end },
    { "the drum's head", function() rubber(vec(-0.05, 0.92, -0.45), vec(0, -1.5, 0)) end },
    { "the barrel", function() wood(vec(0.8, 0.89, -0.45), vec(0, -1.5, 0)) end },
    { "the bottles", function()
        for i = 1, 3 do
            at(time() + 0.22 * (i - 1), function() bead(vec(0.63 + 0.16 * i, bench + 0.13, 0.648), vec(0, 0, -1)) end)
        end
        at(time() + 0.8, function() cork(vec(0.95, bench + 0.32, 0.6), vec(0, -1.5, 0), 0.2) end)
    end },
    { "the tin", function()
        tin:set { position = { -0.5, 0.3, 0.6 }, rotation = { 25, 0, 65 }, velocity = { 0.15, 0, 0 }, spin = { 0, 2, 0 } }
    end },
}

local function play()
    for i, act in ipairs(acts) do at(time() + 0.1 + 1.5 * (i - 1), act[2]) end
end
play()
every(13, play)
for i, act in ipairs(acts) do on_key(tostring(i), act[1], act[2]) end
