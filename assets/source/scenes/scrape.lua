-- A block is dragged over steel, wood and stone, slowly and then fast
gain { db = 8 }
listener { position = { 0.05, 0.45, 0.65 }, look_at = { 0, 0, 0 } }
room { size = { 5, 2.6, 4 }, t60 = 0.4, treble = 0.6, position = { 0.7, 0, 0.4 } }
ground { material = "stone", gain = 13 }

local block_size, reach = { 0.07, 0.025, 0.045 }, 0.22
local lanes = {
    { name = "steel", z = -0.2, thickness = 0.005, gain = 5,
      material = { base = "steel", roughness = 1.5e-5, loss = 2e-3 } },
    { name = "wood", z = 0, thickness = 0.012, material = "wood", gain = -8 },
    { name = "stone", z = 0.18, thickness = 0 },
}
for _, lane in ipairs(lanes) do
    if lane.material then
        body { name = lane.name, shape = "box", size = { 0.6, lane.thickness, 0.12 }, material = lane.material,
               position = { 0, lane.thickness / 2, lane.z }, fixed = true, gain = lane.gain,
               modes = 80, tolerance = 0.03 }
    end
    lane.block = body { name = "block on " .. lane.name, shape = "box", size = block_size, material = "brass",
                        position = { -reach, lane.thickness + block_size[2] / 2, lane.z }, friction = 0.3 }
end

-- An unseen hand takes the block to the far end of its lane, speeding up and slowing down as an arm does.
local function stroke(lane, seconds)
    local block, start = lane.block, time()
    local from = block.position.x
    local span = (from < 0 and reach or -reach) - from
    caption(("On %s, at up to %.1f m/s"):format(lane.name, math.abs(span) * math.pi / 2 / seconds))
    on_tick(function(t)
        local phase = math.pi * (t - start) / seconds
        if phase >= math.pi then
            block.force = { 0, 0, 0 }
            return false
        end
        local x = from + span * (1 - math.cos(phase)) / 2
        local speed = span * math.pi / seconds * math.sin(phase) / 2
        local friction = (span > 0 and 3.5 or -3.5)
        local acceleration = 200 * (x - block.position.x) + 25 * (speed - block.velocity.x) + friction
        block.force = { block.mass * acceleration, 0, 0 }
    end)
end

for i, lane in ipairs(lanes) do
    local t = 0.1 + 3.1 * (i - 1)
    at(t, function() stroke(lane, 1.8) end)
    at(t + 2, function() stroke(lane, 0.6) end)
    on_key(tostring(i), "scrape " .. lane.name, function() stroke(lane, 0.9) end)
end
