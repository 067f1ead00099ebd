-- Values, the stage, groups, sources and callbacks. It needs hit.wav, --seed 5 and --mesh.
local function near(a, b) return math.abs(a - b) < 1e-3 end

local v = (vec(1, 2, 2) * 3 - vec(1, 2, 2) + vec(0, 0, 0)) / 2
assert(v.x == 1 and v.y == 2 and v.z == 2 and v:length() == 3 and near(v:unit():dot(v), 3))
assert(vec(1, 0, 0):cross(vec(0, 1, 0)).z == 1)
assert(string.rep and table.concat and math.random and utf8.char and coroutine.wrap and not io and not os)
assert(options.seed == 5 and options.mesh:find("whole.tetc"))
local keys = ""
for key in pairs { c = 1, a = 1, b = 1 } do keys = keys .. key end
assert(keys == "abc")

gravity { x = 0, y = -2, z = 0 }
assert(gravity().y == -2)
gain { db = -6 }
listener { position = { 0, 0, 1 }, look_at = { 0, 0, 0 } }
camera { position = { 0, 0, 2 }, look_at = { 0, 0, 0 }, field_of_view = 60 }
local eye = camera()
assert(eye.position.z == 2 and near(eye.forward.z, -1) and near(eye.right.x, 1) and near(eye.up.y, 1))
local origin, direction, distance = aim()
assert(origin.z == 2 and near(direction.z, -1) and distance == nil)
light { direction = { 0, -1, 0 }, colour = "#cc8033", intensity = 0.5 }
light { position = { 0, 2, 0 }, color = { 0.8, 0.5, 0.2 } }
caption "A line"
physics { sub_steps = 2, sleeping = false }
materials "own_materials.toml"
print("printed", v)

local post = group { name = "post", position = { 1, 0, 0 }, rotation = { 0, 0, 90 } }
local hum = oscillator { name = "hum", parent = "post", position = { 1, 0, 0 }, frequency = 330, pitch = 2, gain = -6 }
assert(hum.parent.name == "post" and find("hum") == hum and near(hum.world_position.y, 1) and near(post.rotation.z, 90))
assert(group { name = "post" }.name == "post_2")
for _, wave in ipairs { "sine", "triangle", "square", "saw" } do oscillator { wave = wave, gain = -40, lifetime = 0.1 } end
local once = player { file = "hit.wav", position = { 0, 0, 0 }, pitch = 2 }
local wind = player { file = "tetrachord:sounds/wind.wav", loop = true, gain = -20 }
player { file = "tetrachord:sounds/chime.wav", gain = -20 }
local brief = group { lifetime = 0.2 }
local mover = group { move = function(t) return { t, 0, 0 }, { 0, 10, 0 } end }

for _, key in ipairs { "a", "z", "0", "9", "space", "enter", "backspace", "up", "down", "left", "right", "minus",
                       "equals", "comma", "period", "mouse_left", "mouse_right" } do
    on_key(key, function() end)
end
on_key("mouse_middle", "Does nothing", function() end, function() end)

local beats, ticks = 0, 0
every(0.1, function() beats = beats + 1; return beats < 3 end)
on_tick(function() ticks = ticks + 1; return ticks < 10 end)
at(0.5, function(t)
    assert(near(t, 0.5) and near(time(), 0.5) and beats == 3 and ticks == 10)
    assert(not brief.exists and not once.exists and wind.exists and math.abs(mover.position.x - 0.5) < 0.02)
    wind:remove()
    assert(not wind.exists)
    body { name = "finished", shape = "sphere", material = "crystal", sound = "none" }
end)
