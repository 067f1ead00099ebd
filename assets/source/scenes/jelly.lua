-- The three soft kinds side by side: springs, shape matching and particles
gain { db = 4 }
listener { position = { 0, 0.36, 0.72 }, look_at = { 0, 0.13, 0 } }
ground { material = { base = "stone", colour = "#55585e" } }
caption "soft, shape_matched, particles"

-- A jelly of this size wobbles at about 7 Hz, so what is heard is the air that it slaps aside.
local kinds = { { "soft", "#59c24a" }, { "shape_matched", "#e8492f" }, { "particles", "#f2b630" } }
local jellies = {}
for i, kind in ipairs(kinds) do
    jellies[i] = body { name = kind[1], kind = kind[1], colour = kind[2], shape = "box", size = 0.14, tets = 300,
                        material = { base = "jelly", young = 1.5e4, poisson = 0.4 }, position = { 0.27 * (i - 2), 0.07, 0 } }
end

local function drop(i)
    jellies[i]:set { position = { 0.27 * (i - 2), 0.33, 0 }, rotation = { 10, 25, 14 }, velocity = { 0, 0, 0 }, spin = { 0, 0, 0 } }
end

drop(1)
for step = 1, 5 do at(0.93 * step, function() drop(step % 3 + 1) end) end
for i = 1, 3 do on_key(tostring(i), "drop the " .. kinds[i][1] .. " jelly", function() drop(i) end) end
on_key("t", "transpose up four octaves to hear the wobble, or back", function()
    for _, jelly in ipairs(jellies) do jelly.pitch = jelly.pitch == 1 and 16 or 1 end
end)
