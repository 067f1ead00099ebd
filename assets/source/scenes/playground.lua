-- Fly about and shoot steel, glass, wood, rubber and jelly at bells, bars, crockery and stacks
gain { db = -23 }
camera { position = { 0.28, 1.25, 1.15 }, look_at = { 0, 0.96, -0.1 } }
room { size = { 7, 2.8, 5.5 }, t60 = 0.5, treble = 0.6, position = { 0.9, 0, 0.5 } }
ground { material = "stone" }

local top = 0.74 -- of the table
local function mesh(name) return "../meshes/" .. name .. ".obj" end
body { name = "table", mesh = mesh "table", material = "wood", origin = { 0, 0, 0 }, fixed = true }

-- Rigid bodies never use their lattice, so `tets` keeps it small and the cooks quick.

-- A frame behind the table carries the bells and the bars.
local beam, behind = 1.36, -0.5
local function timber(name, position, rotation)
    body { name = name, shape = "box", size = { 0.05, 1.4, 0.05 }, material = "wood", colour = "#5b3a24",
           modes = 24, tets = 100, position = position, rotation = rotation, fixed = true }
end
timber("beam", { 0, beam, behind }, { 0, 0, 90 })
timber("post", { -0.725, 0.7, behind })
timber("post", { 0.725, 0.7, behind })

local function cord(x, length)
    body { name = "cord", shape = "cylinder", size = { 0.004, length, 0.004 }, material = "rubber", colour = "#d9cdb4",
           position = { x, beam - 0.025 - length / 2, behind }, fixed = true, sound = "none" }
    return beam - 0.025 - length
end

-- Pitch goes inversely with size, so these three ring a major chord.
local bells = {}
for i, spec in ipairs { { -0.53, 0.24 }, { -0.285, 0.192 }, { -0.085, 0.16 } } do
    local x, size = spec[1], spec[2]
    bells[i] = body { name = "bell", mesh = mesh "bell", size = size, material = "bronze", modes = 26, tets = 100,
                      interior = "solid", tolerance = 0.04, origin = { x, cord(x, 0.04) - 0.985 * size, behind },
                      fixed = true }
end

-- A bar's pitch goes inversely with the square of its length: these are a pentatonic scale.
local bars = {}
for i, ratio in ipairs { 1, 9 / 8, 5 / 4, 3 / 2, 5 / 3 } do
    local x, length = 0.06 + 0.105 * i, math.floor(3400 / math.sqrt(ratio)) / 1e4
    bars[i] = body { name = "bar", shape = "box", size = { 0.05, length, 0.01 }, material = "aluminium", modes = 16,
                     tets = 100, position = { x, cord(x, 0.04) - length / 2, behind }, fixed = true }
end

-- On the table.
local function lay(name, x, z, keys)
    keys.name, keys.mesh, keys.origin = name, mesh(name), { x, top + (name == "tuning_fork" and 0.00225 or 0), z }
    return body(keys)
end
local plate = lay("plate", -0.38, 0.14, { material = "ceramic", modes = 40, tolerance = 0.04, tets = 100 })
local bowl = lay("bowl", -0.08, 0.21, { material = "ceramic" })
local crystal = { material = "glass", modes = 24, tolerance = 0.04, tets = 100 }
local glasses = { lay("wine_glass", -0.45, -0.17, crystal), lay("wine_glass", -0.29, -0.12, crystal) }
lay("tuning_fork", 0.2, 0.29, { material = "steel", modes = 16, tets = 100, rotation = { -90, -65, 0 } })
lay("die", 0.07, 0.28, { material = "abs", colour = "#f4f0e6", rotation = { 0, 20, 0 } })
lay("die", 0.1, 0.245, { material = "abs", colour = "#f4f0e6", rotation = { 0, -35, 0 } })

local side, paints = 0.05, { "#c8503c", "#e0a63e", "#4f8fb0", "#6fa068" }
for row = 0, 3 do
    for i = 0, 3 - row do
        body { name = "block", shape = "box", size = side, material = "wood", tets = 100,
               colour = paints[(2 * row + i) % 4 + 1],
               position = { 0.3 + (i + row / 2) * (side + 0.006), top + (row + 0.5) * side, 0.02 } }
    end
end

local mine
if options.mesh then
    -- A source mesh is fitted to the table. A cooked asset keeps its own size and material.
    local cooked = options.mesh:lower():match("%.tetc$")
    mine = body { name = "mine", mesh = options.mesh, size = not cooked and 0.22 or nil,
                  material = not cooked and "ceramic" or nil, position = { 0.02, top + 0.15, -0.08 } }
end

local shots = {
    { name = "steel", shape = "sphere", size = 0.022, material = "steel" },
    { name = "glass", shape = "sphere", size = 0.02, material = "glass", colour = "#58c8e8" },
    { name = "wood", shape = "sphere", size = 0.04, material = "wood" },
    { name = "rubber", shape = "sphere", size = 0.04, material = "rubber" },
    { name = "jelly", shape = "sphere", size = 0.07, material = "jelly", kind = "soft",  lifetime = 8 },
}
local steel, glass, wood, rubber, jelly = table.unpack(shots)
for _, shot in ipairs(shots) do
    shot.modes, shot.tolerance, shot.tets = 30, 0.03, 100
    preload(shot)
end

-- Each shot is lobbed so that it comes down on its target. Past forty, the oldest is taken away.
local flying, fired = {}, 0
local function lob(shot, from, target, seconds)
    shot.position, shot.velocity = from, (target - from) / seconds - gravity() * (seconds / 2)
    fired = fired % 40 + 1
    if flying[fired] then flying[fired]:remove() end
    flying[fired] = body(shot)
end

local loaded, playing_alone = steel, true
local function shoot()
    local eye, direction, distance = aim()
    distance = math.max(math.min(distance or 4, 8), 0.2)
    playing_alone = false
    lob(loaded, eye + direction * 0.1 - camera().up * 0.04, eye + direction * distance, distance / 5)
end
on_key("mouse_left", "shoot at the pointer", shoot)
on_key("space", "shoot", shoot)
for i, shot in ipairs(shots) do
    on_key(tostring(i), "load " .. shot.name, function()
        loaded = shot
        caption("Loaded with " .. shot.name)
    end)
end

-- Until the first shot is fired, it plays by itself.
local function play()
    local start = time()
    local function cue(when, shot, target, offset, from, seconds)
        at(start + when, function()
            local place = target.position + offset
            if playing_alone then lob(shot, place + from, place, seconds) end
        end)
    end
    for i, bell in ipairs(bells) do cue(0.7 * i - 0.6, steel, bell, vec(0, -0.035, 0.07), vec(0.1, 0.2, 1.2), 0.3) end
    for i, bar in ipairs(bars) do cue(2.4 + 0.2 * i, wood, bar, vec(), vec(0, 0.1, 0.7), 0.3) end
    cue(4.6, glass, bowl, vec(0.04, 0, 0), vec(0, 0.1, 0.1), 0.22)
    cue(5.2, glass, plate, vec(), vec(0, 0.1, 0.1), 0.22)
    cue(5.8, glass, mine or glasses[2], vec(0, 0.06, 0.04), vec(0, 0.05, 0.2), 0.2)
    cue(6.6, rubber, find "block_6", vec(), vec(0.1, 0.2, 1.1), 0.3)
    cue(7.8, jelly, find "table", vec(0.08, 0.1, 0), vec(0.1, 0.2, 0.15), 0.3)
end
play()
every(11, play)
