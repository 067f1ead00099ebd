-- Three hundred metal rings rain on the ground
gain { db = -17 }
listener { position = { 0, 1.0, 2.1 }, look_at = { 0, 0.15, 0 } }
ground { material = "stone" }

local kinds = {
    { mesh = "../meshes/ring.obj", size = 0.05, material = "steel" },
    { mesh = "../meshes/ring.obj", size = 0.06, material = "brass" },
    { mesh = "../meshes/ring.obj", size = 0.085, material = "bronze" },
}
for _, kind in ipairs(kinds) do preload(kind) end

local function between(low, high) return low + (high - low) * math.random() end

local function drop()
    local ring = kinds[math.random(#kinds)]
    ring.position = { between(-1.7, 1.7), between(0.7, 0.9), between(-1.8, 0.9) }
    ring.rotation = { between(0, 360), between(0, 360), between(0, 360) }
    ring.spin = { between(-8, 8), between(-8, 8), between(-8, 8) }
    -- No two castings are quite alike.
    body(ring).pitch = 2 ^ between(-0.12, 0.12)
end

-- A few drops first, and then the downpour.
local function shower(count, seconds)
    for i = 0, count - 1 do at(time() + seconds * ((i + math.random()) / count) ^ 0.6, drop) end
end

drop()
shower(299, 7)
on_key("space", "another shower", function() shower(50, 1.5) end)
