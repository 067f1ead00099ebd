-- Dice play The Entertainer on wooden bars that are tuned by their length alone
gain { db = -5 }
listener { position = { 0, 0.7, 0.95 }, look_at = { 0, 0.27, 0 } }
room { size = { 11, 4, 8 }, t60 = 0.7, treble = 0.6, position = { 1.3, 0, 0.8 } }
ground { material = { base = "foam", colour = "#27523c" }, restitution = 0.15, sound = "none" }

local rosewood = { base = "wood", name = "rosewood", young = 17e9, density = 900, poisson = 0.3, loss = 0.004,
                   colour = "#8a4a2b" }
local thickness, width, gap = 0.012, 0.042, 0.014
local height, slope = 0.2, 24 -- the bars lean towards the listener, so that each die hits once and falls off

local function hertz(note)
    local letter, sharp, octave = note:match("(%u)(#?)(%d)")
    local semitones = ({ C = -9, D = -7, E = -5, F = -4, G = -2, A = 0, B = 2 })[letter] + #sharp
    return 440 * 2 ^ (octave - 4 + semitones / 12)
end

-- A thin free bar rings at 1.028 c t / L^2. Shear and rotary inertia flatten a real one a little.
local function length_for(frequency)
    local thin = 1.0279 * math.sqrt(rosewood.young / rosewood.density) * thickness / frequency
    local length = math.sqrt(thin)
    for _ = 1, 3 do length = math.sqrt(thin / math.sqrt(1 + 7.2 * (thickness / length) ^ 2)) end
    return math.floor(length * 1e5 + 0.5) / 1e5
end

local notes = { "G4", "A4", "B4", "C5", "D5", "D#5", "E5", "F5", "F#5", "G5", "A5", "B5", "C6", "D6", "D#6", "E6" }
local frame = group { name = "xylophone", position = { 0, height, 0 }, rotation = { slope, 0, 0 } }
local bars = {}
for i, note in ipairs(notes) do
    local x = (i - (#notes + 1) / 2) * (width + gap)
    bars[note] = body {
        name = note, parent = frame, shape = "box", size = { width, thickness, length_for(hertz(note)) },
        material = rosewood, modes = 5, tolerance = 0.02, position = { x, -thickness / 2, 0 }, fixed = true,
        restitution = 0.75, friction = 0.02, brightness = -10, colour = note:find("#") and "#4a2818" or nil,
    }
end
for _, side in ipairs { -1, 1 } do
    body { name = "rail", parent = frame, shape = "box", size = { 0.94, 0.02, 0.014 }, material = "wood",
           position = { 0, -thickness - 0.012, side * 0.075 }, rotation = { 0, side * 2.8, 0 }, fixed = true,
           sound = "none" }
    body { name = "leg", shape = "box", size = { 0.02, height - 0.04, 0.06 }, material = "wood",
           position = { side * 0.46, height / 2 - 0.02, 0 }, fixed = true, sound = "none" }
end

local die = { name = "die", mesh = "../meshes/die.obj", material = { base = "abs", colour = "#f4f0e6" },
              restitution = 0.75, gain = -15, lifetime = 2.5 }
preload(die)

-- A die is let go early enough to land on the beat. The further it falls, the louder the note.
local function strike(note, beat, fall)
    at(math.max(0, beat - math.sqrt(2 * fall / 9.81)), function()
        local above = vec(0, math.cos(math.rad(slope)), math.sin(math.rad(slope))) * 0.008
        die.position = bars[note].world_position + above * (1 + thickness / 0.016) + vec(0, fall, 0)
        die.rotation = { slope + 90 * math.random(4), 0, 0 }
        body(die)
    end)
end

-- Scott Joplin, 1902. A note lasts one sixteenth, or as many as follow its colon.
local opening = "D5 D#5 E5 C6:2 E5 C6:2 E5 "
local answer = "C6:6 C6 D6 D#6 E6 C6 D6 E6:2 B5 D6:2 C6:6 "
local melody = opening .. answer .. opening .. "C6:7 A5 G5 F#5 A5 C6 E6:2 D6 C6 A5 D6:6 " .. opening .. answer
    .. "C6 D6 E6 C6 D6 E6:2 C6 D6 C6 E6 C6 D6 E6:2 C6 D6 C6 E6 C6 D6 E6:2 B5 D6:2 C6:6"

-- The left hand, a crotchet at a time: a bass note, and then a chord.
local chords = {
    C = { "C5", "E5", "G5" }, c = { "G4", "C5", "E5" }, F = { "A4", "C5", "F5" },
    G = { "G4", "B4", "F5" }, D = { "A4", "D5", "F#5" }, g = { "G4", "B4", "D5" },
}
local harmony = "Cc Fc cG Cc  Cc Fc DD gG  Cc Fc cG Cc  Cc FF cG C"

local sixteenth = 0.16
local function play()
    local start = time() + 0.35
    local beat, tune = start, {}
    local function accompany(note, when, fall)
        for _, taken in ipairs(tune[note] or {}) do
            if math.abs(taken - when) < 0.2 then return end -- the two dice would meet
        end
        strike(note, when, fall)
    end
    for note, length in melody:gmatch("(%u#?%d):?(%d*)") do
        strike(note, beat, 0.42)
        tune[note] = tune[note] or {}
        table.insert(tune[note], beat)
        beat = beat + sixteenth * (tonumber(length) or 1)
    end
    beat = start + 2 * sixteenth
    for name in harmony:gmatch("%a") do
        local chord = chords[name]
        accompany(chord[1], beat, 0.26)
        for i = 2, 3 do accompany(chord[i], beat + 2 * sixteenth + 0.011 * i, 0.17) end
        beat = beat + 4 * sixteenth
    end
end

play()
every(22, play)
for i, note in ipairs { "C5", "D5", "E5", "F5", "G5", "A5", "B5", "C6" } do
    on_key(tostring(i), note, function() strike(note, time(), 0.2) end)
end
