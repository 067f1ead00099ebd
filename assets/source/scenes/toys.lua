-- Rubber toys fall on a table: a duck, a hoop, a mallet with a wooden handle, and a ball thrown into a hanging sheet
gain { db = -3 }
camera { position = { 0.1, 1.2, 1.05 }, look_at = { 0, 0.92, -0.05 } }
ground { material = "stone" }
room { size = { 5, 2.6, 4 }, t60 = 0.35, treble = 0.6 }

local top = 0.74 -- of the table
local function mesh(name) return "../meshes/" .. name .. ".obj" end
body { name = "table", mesh = mesh "table", material = "wood", origin = { 0, 0, 0 }, fixed = true }

local function rubber(young, loss) return { base = "rubber", young = young, loss = loss, shine = 0.5 } end
local function timber(name, size, position)
    body { name = name, shape = "cylinder", size = size, material = "wood", colour = "#5b3a24", position = position,
           fixed = true, sound = "none" }
end

-- The sheet is 2 mm thick, and hangs by its upper edge just under a rail.
local rail, behind = top + 0.46, -0.24
timber("rail", { 0.56, 0.016, 0.016 }, { 0, rail + 0.01, behind })
timber("post", { 0.016, 0.48, 0.016 }, { -0.26, top + 0.24, behind })
timber("post", { 0.016, 0.48, 0.016 }, { 0.26, top + 0.24, behind })
body { name = "sheet", kind = "soft", shape = "box", size = { 0.4, 0.36, 0.002 }, tets = 400, colour = "#ffffff",
       texture = "../textures/gingham.png", damping = 4, position = { 0, rail - 0.18, behind },
       pins = { { min = { -1, rail - 0.002, -1 }, max = { 1, 2, 1 } } } }

local duck = body { name = "duck", kind = "soft", mesh = mesh "duck", material = rubber(8e5, 0.12), interior = "solid",
                    origin = { -0.3, top, 0.12 } }
local hoop = body { name = "hoop", kind = "soft", mesh = mesh "hoop", material = rubber(6e6, 0.08), colour = "#3b9ad9",
                    origin = { 0.33, top, 0.06 } }
local ball = body { name = "ball", kind = "soft", shape = "sphere", size = 0.07, tets = 200, material = rubber(1e6, 0.2),
                    colour = "#c8352e", position = { 0.1, top + 0.035, -0.1 }, rolling_resistance = 0.05 }

-- The mallet's head is pinned to the end of its handle, which lies within it.
local handle = { name = "handle", shape = "cylinder", size = { 0.022, 0.26, 0.022 }, material = "wood", modes = 16,
                 tets = 100, rotation = { 0, 0, 90 } }
local head = { name = "head", kind = "soft", mesh = mesh "mallet_head", tets = 300, material = rubber(5e6, 0.15),
               interior = "solid", colour = "#2c2c30", rotation = { 90, 0, 0 } }
local mallet = {}
local function new_mallet(height)
    for _, part in ipairs(mallet) do part:remove() end
    local at = vec(-0.1, top + height, 0.2)
    handle.position, head.position = at + vec(0.11, 0, 0), at
    local held = body(handle)
    head.pins = { { min = at - vec(0.04, 0.022, 0.022), max = at + vec(0.04, 0.022, 0.022), to = held } }
    mallet = { body(head), held }
end
new_mallet(0.033)

local function toss(toy, position, rotation, velocity)
    toy:set { position = position, rotation = rotation, velocity = velocity or { 0, 0, 0 }, spin = { 0, 0, 0 } }
end
local acts = {
    { "drop the duck", function() toss(duck, { -0.3, top + 0.32, 0.1 }, { 0, -35, 3 }) end },
    { "drop the hoop", function() toss(hoop, { 0.33, top + 0.36, 0.04 }, { 68, 20, 0 }) end },
    { "drop the mallet", function() new_mallet(0.1) end },
    { "throw the ball", function() toss(ball, { 0.04, top + 0.24, 0.4 }, { 0, 0, 0 }, { -0.1, 1.1, -2.4 }) end },
}

-- They take turns until a key takes over.
local by_hand, turn = false, 1
acts[1][2]()
every(1.7, function()
    turn = turn % #acts + 1
    if not by_hand then acts[turn][2]() end
end)
for i, act in ipairs(acts) do on_key(tostring(i), act[1], function() by_hand = true; act[2]() end) end
