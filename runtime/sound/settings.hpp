// What the sound engine is told when it, or one of its voices, is made; and what it reports.
#pragma once

#include <memory>

#include "formats/material.hpp"
#include "formats/result.hpp"
#include "runtime/sound/voice_id.hpp"
#include "runtime/sound/wav.hpp"

namespace tetrachord::sound {

class Model;      // model.hpp
class Profile;    // profile.hpp
class SoftModel;  // soft_model.hpp

inline constexpr float full_scale_pa = 2;
inline constexpr Frame latency_frames = 332;  // a block, the pulses' filter and the limiter's look-ahead
inline constexpr std::size_t max_tap_frames = 4096;

inline constexpr std::uint32_t bus_count = 16;

struct Settings {
    int sample_rate = default_sample_rate;
    std::uint64_t seed = 0;
    float gain_db = 0;                             // ahead of the limiter
    bool limiter = true;                           // holds the output under -1 dBFS
    float tick_seconds = 1.0F / ticks_per_second;  // how often contacts are reported

    std::uint32_t max_voices = 4096;   // past it, `add` fails
    std::uint32_t max_events = 32768;  // waiting to be heard; past it, new ones are dropped
    std::uint32_t mode_budget =
        6000;                // modes rendered at once; past it, the least audible rest. 0 for no limit
    bool truncation = true;  // whether modes that have died away stop being rendered

    // Spring updates a second, over all soft bodies; past it, the newest pass to their modes. 0 for no limit.
    double spring_budget = 1e8;
};

Status check(const Settings& settings);

/// A sound designer's controls. None needs a new cook.
struct Controls {
    float gain = 1;        // multiplies the pressure; 0 to 1000
    float pitch = 1;       // multiplies every frequency; 1/64 to 64
    float decay = 1;       // multiplies every ring time; 1/1000 to 1000
    float brightness = 0;  // dB per octave, tilting a body's modes about 1 kHz; -24 to 24

    bool operator==(const Controls&) const = default;
};

/// Whether a voice can also be read alone, with Engine::read_tap.
enum class Tap {
    none,
    stereo,  // as it enters the mix, ahead of the limiter: a stem
    mono,    // as heard from 1 m, for a host that places it; it is then left out of the mix
};

/// A group of voices, such as the world's or the menu's.
struct BusControls {
    float gain = 1;       // 0 to 1000; on what its voices send to the room too
    bool paused = false;  // its voices fade out, stand still, and take no impact, scrape or bubble
    bool apart = false;   // its direct sound is left out of the mix, and read with Engine::read_bus
};

/// What every voice has.
struct VoiceDef {
    Pose pose;
    Controls controls;
    Tap tap = Tap::none;
};

struct BodyDef {
    VoiceDef voice;
    std::shared_ptr<const Model> model;  // null for a mute body, whose material still shapes what it touches
    Material material;                   // used only when there is no model
    bool fixed = false;                  // it cannot accelerate, so it makes no click
    std::shared_ptr<const Profile>
        roughness;           // a recording to scrape with, in place of the material's profile
    bool suspended = false;  // it is a level slab of a floor on joists, which thuds
};

enum class Wave { sine, triangle, square, saw };

struct OscillatorDef {
    VoiceDef voice;
    float frequency_hz = 440;
    Wave wave = Wave::sine;
    float level = 0.25F;  // of full scale, at 1 m
};

struct PlayerDef {
    VoiceDef voice;
    std::shared_ptr<const Clip> clip;
    bool loop = false;
    bool placed = true;  // mixed to mono and at its own level from 1 m; otherwise straight into the mix
    Frame start = 0;
};

/// Gives a body of water's bubbles controls and a tap of their own. Its pose is not used.
struct WaterDef {
    VoiceDef voice;
};

/// A shoebox. Its voice's pose is that of the middle of the floor, and its gain is on all that the room adds.
struct RoomDef {
    VoiceDef voice;
    Vec3 size{5, 2.6F, 4};  // m; each 1 to 200
    float t60 = 0.4F;       // s; 0.05 to 20
    float treble = 1;       // the T60 at 8 kHz, as a share of that; 0.5 to 1
};

Status check(const RoomDef& room);

enum class SoftSound {
    automatic,  // through its springs, unless they are too stiff to step or over the budget
    springs,    // whatever the budget; `add` fails if they are too stiff
    modes,
};

/// How a soft body is heard: through its springs, or else why through its modes.
enum class SoftPath { springs, modes, too_stiff, over_budget };

struct SoftDef {
    VoiceDef voice;
    std::shared_ptr<const SoftModel> model;
    SoftSound sound = SoftSound::automatic;
    float stiffness = 1;        // a factor, until the first Retune
    bool travel_delay = false;  // whether its sound takes time to arrive even with no propagation
};

/// The audio thread counts into RenderContext::statistics, which is published whole after each block.
struct Statistics {
    Frame frames = 0;                  // pulled so far
    std::uint32_t voices_running = 0;  // in the last block
    std::uint32_t modes_rendered = 0;  // in the last block
    std::uint32_t modes_resting = 0;   // audible, but left out by the budget
    float peak = 0;                    // of the output, falling 20 dB a second: for a level meter
    float peak_before_limiter = 0;     // the highest ever
    std::uint64_t events_dropped = 0;
    std::uint64_t blows_simplified = 0;  // too many in one block to render each one's pulse
    std::uint64_t voices_reset = 0;      // after a bad number, or growth with no input
    std::uint32_t soft_on_springs = 0;   // soft bodies that sounded in the last block
    std::uint32_t soft_on_modes = 0;
    std::uint64_t soft_handovers = 0;  // times that one was too stiff or over the budget
};

}  // namespace tetrachord::sound
