// The sound engine: events in, samples out.
//
// Two threads may use it at once: one control thread, and one audio thread, which calls `render` and
// the `read_` functions, and never allocates, frees, locks or throws. Offline, one thread does both in turn.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "formats/result.hpp"
#include "runtime/base/air_column.hpp"
#include "runtime/base/bubble.hpp"
#include "runtime/base/events.hpp"
#include "runtime/base/mode_load.hpp"
#include "runtime/base/soft_events.hpp"
#include "runtime/sound/settings.hpp"

namespace tetrachord::sound {

struct AddedVoice : Result<VoiceId> {
    using Result::Result;
    TETRACHORD_MIXES_IDS operator Result<BodyId>() const {
        if (!*this) return error();
        return (*this)->packed();
    }
};

/// What concerns soft bodies is in the library tetrachord_soft_voice.
class Engine {
public:
    /// The settings must pass `check`.
    explicit Engine(const Settings& settings = {});
    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;
    ~Engine();

    // Control thread. Times are on the caller's own clock: see `follow`. A time that has passed means at
    // once, and an id that names nothing is ignored.

    /// Each of these adds a voice, and fails if `max_voices` are in use.
    AddedVoice add(const BodyDef& body);
    AddedVoice add(const OscillatorDef& oscillator);
    AddedVoice add(const PlayerDef& player);
    AddedVoice add(const WaterDef& water);
    AddedVoice add(const SoftDef& soft);

    /// Every placed voice in the mix sounds in the newest room, until that is removed.
    AddedVoice add(const RoomDef& room);

    /// Fades the voice out and frees it.
    void remove(VoiceId voice, Frame when = 0);
    [[nodiscard]] bool contains(VoiceId voice) const;

    /// For events that must be posted all or none. True if the queue has room for so many; if not, they count
    /// as one that was dropped.
    [[nodiscard]] bool expect(std::size_t events);

    // These return false for an event that was dropped: it held a bad number, or the queue was full.
    bool post(const VoiceImpact& impact);
    bool post(const VoiceContact& contact);
    bool post(VoiceId water, const Bubble& bubble);  // a null voice is the engine's own water
    bool post(VoiceId body, const FluidLoading& loading);
    bool post(VoiceId body, const VesselFill& fill);
    bool post(VoiceId water, const AirColumn& column);
    bool post(VoiceId soft, const NodeForce& force);
    bool post(VoiceId soft, const Retune& retune);
    bool set_pose(VoiceId voice, const Pose& pose, Frame when = 0);
    bool set_controls(VoiceId voice, const Controls& controls, Frame when = 0);

    /// The listener faces along its local -Z, with +X to its right.
    bool set_listener(const Pose& pose, Frame when = 0);
    bool set_gain_db(float decibels, Frame when = 0);

    /// Travel time and Doppler's shift, for every placed voice in the mix. One with a stereo tap has them
    /// only if they were on when it was added.
    bool set_propagation(bool on, Frame when = 0);

    /// A voice starts on bus 0. A room is on none.
    bool set_bus(VoiceId voice, std::uint32_t bus, Frame when = 0);
    bool set_bus_controls(std::uint32_t bus, const BusControls& controls, Frame when = 0);

    /// Pauses every bus. What is on its way to the listener still arrives, and a room rings out.
    bool set_paused(bool paused, Frame when = 0);

    /// Plays every voice as a tape at that speed, 1/16 to 4. Times stay on the caller's clock, and a room is
    /// as it was.
    bool set_time_scale(float scale, Frame when = 0);

    /// From 0, in the open, to 1, behind a light wall: 15 dB down, and 6 dB more for each octave over 500 Hz.
    bool set_occlusion(VoiceId voice, float occlusion, Frame when = 0);

    /// Rings one of a body's solved modes alone, peaking at `level` of full scale whether it radiates or not.
    /// Its air modes are numbered on from the last of those.
    bool audition(VoiceId body, std::size_t mode, float level = 0.25F);

    /// For live play. Call it before posting each tick's events, with the time at which that tick starts. The
    /// engine then keeps the caller's clock just ahead of the audio clock, through drift, stalls and pauses.
    /// If it is never called, the two clocks are the same, as they should be offline.
    /// Ticks that run 0.5 s ahead of `render` mean that the audio has paused: until it resumes, the sounds of
    /// earlier ticks are dropped and counted, and only what they set is kept.
    void follow(Frame tick_start);

    [[nodiscard]] const Settings& settings() const noexcept;
    [[nodiscard]] Statistics statistics() const noexcept;

    /// The rms of the voice's last block at the listener, in units of full scale; 0 if it was not rendered.
    [[nodiscard]] float level(VoiceId voice) const noexcept;

    /// How a soft body last sounded, or else how it will.
    [[nodiscard]] SoftPath soft_path(VoiceId voice) const noexcept;

    // Audio thread.

    /// Fills interleaved stereo. The bytes do not depend on how the stream is cut into calls. An event at
    /// frame f is heard at f + `latency_frames`, and is in time if it is posted before frame f has been
    /// pulled.
    void render(std::span<float> stereo) noexcept;

    /// The frames that `render` last gave, at most `max_tap_frames` of them, for one tapped voice alone: mono
    /// or interleaved stereo, as its Tap says. Silence for any other id.
    void read_tap(VoiceId voice, std::span<float> samples) noexcept;

    /// The same for a bus that is `apart`, in interleaved stereo.
    void read_bus(std::uint32_t bus, std::span<float> stereo) noexcept;

    // The released forms, whose BodyIds hold voices.
    TETRACHORD_MIXES_IDS bool post(const Impact& e) { return post(std::bit_cast<VoiceImpact>(e)); }
    TETRACHORD_MIXES_IDS bool post(const Contact& e) { return post(std::bit_cast<VoiceContact>(e)); }
    TETRACHORD_MIXES_IDS bool post(const Bubble& e) { return post(VoiceId::unpack(e.voice), e); }
    TETRACHORD_MIXES_IDS bool post(const FluidLoading& e) { return post(VoiceId::unpack(e.body), e); }
    TETRACHORD_MIXES_IDS bool post(const NodeForce& e) { return post(VoiceId::unpack(e.body), e); }
    TETRACHORD_MIXES_IDS bool post(const Retune& e) { return post(VoiceId::unpack(e.body), e); }

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// The pose of a listener at `position` who faces `target`, upright.
[[nodiscard]] Pose looking_at(Vec3 position, Vec3 target);

}  // namespace tetrachord::sound
