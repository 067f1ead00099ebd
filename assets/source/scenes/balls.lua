-- A basketball, a football, a beach ball and a solid rubber ball, from their real sizes and pressures
gain { db = -6 }
camera { position = { 0, 0.85, 2.15 }, look_at = { 0, 0.5, 0 } }
ground { material = { base = "wood", colour = "#c9985c" }, size = { 0.9, 0.022, 0.6 }, bedding_loss = 0.1,
         suspended = false } -- parquet on concrete
room { size = { 14, 5, 9 }, t60 = 0.9, treble = 0.7 }
light { direction = { -0.35, -0.8, -0.5 } }

-- Unseen walls keep a ball that strays in view.
for _, side in ipairs { { 1.7, 1, 0 }, { -1.7, 1, 0 }, { 0, 1, 1.2 }, { 0, 1, -1.5 } } do
    body { name = "bound", shape = "box", size = side[1] ~= 0 and { 1, 2, 3 } or { 3, 2, 1 }, position = side, fixed = true,
           visible = false, sound = "none" }
end

-- Each wall's modulus stands for all its layers, and its loss for what they take from a bounce.
local function skin(young, density, loss, shine)
    return { base = "rubber", young = young, poisson = 0.4, density = density, loss = loss, shine = shine }
end
local kinds = {
    { name = "basketball", x = -0.72, size = 0.24, wall = 0.003, pressure = 55000, material = skin(6e7, 1130, 0.15, 0.2) },
    { name = "football", x = -0.28, size = 0.22, wall = 0.003, pressure = 80000, material = skin(8e7, 970, 0.15, 0.5) },
    { name = "beach ball", x = 0.26, size = 0.4, wall = 0.0003, pressure = 2000, material = skin(2e7, 1300, 0.2, 0.8) },
    { name = "rubber ball", x = 0.72, size = 0.09, tets = 400, colour = "#c8352e", material = skin(3e6, 1000, 0.08, 0.5) },
}

local balls = {}
local function drop(i)
    local kind = kinds[i]
    local start = { position = { kind.x, 1 + kind.size / 2, 0 }, rotation = { 20, 35 * i, 15 },
                    velocity = { 0, 0, 0 }, spin = { 0, 0, 0 } }
    balls[i]:set(start)
    caption(kind.wall and ("%s, %g kPa"):format(kind.name, kind.pressure / 1000) or kind.name)
end

for i, kind in ipairs(kinds) do
    balls[i] = body { name = kind.name, kind = "soft", shape = "sphere", size = kind.size, wall = kind.wall,
                      pressure = kind.pressure, material = kind.material, tets = kind.tets, colour = kind.colour or "#ffffff",
                      texture = kind.wall and "../textures/" .. kind.name:gsub(" ", "_") .. ".png",
                      position = { kind.x, kind.size / 2 + 0.003, 0 }, rotation = { 20, 35 * i, 15 } }
end

-- They take turns until a key takes over.
local by_hand, turn = false, 1
drop(1)
every(2.4, function()
    turn = turn % #kinds + 1
    if not by_hand then drop(turn) end
end)
for i, kind in ipairs(kinds) do
    on_key(tostring(i), "drop the " .. kind.name, function() by_hand = true; drop(i) end)
end
