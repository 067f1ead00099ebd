-- A ceramic bowl is dropped on the ground
gain { db = -26 }
listener { position = { 0.08, 0.24, 0.42 }, look_at = { 0, 0.06, 0 } }
room { size = { 5, 2.6, 4 }, t60 = 0.4, treble = 0.6, position = { 0.7, 0, 0.4 } }
ground { material = "stone" }

local start = { position = { 0, 0.13, 0 }, rotation = { 13, 0, 6 }, velocity = { 0, 0, 0 }, spin = { 0, 0, 0 } }
local bowl = body { name = "bowl", mesh = "../meshes/bowl.obj", material = "ceramic", restitution = 0.65 }
bowl:set(start)

on_key("space", "drop it again", function() bowl:set(start) end)
