// runtime/sound/engine.hpp and soft_model.hpp, with the library tetrachord_sound. The argument is whole.tetc.
#include <fstream>

#include "runtime/sound/engine.hpp"
#include "runtime/sound/soft_model.hpp"
#include "tests/compatibility/clients/client.hpp"

// The defs point to types that engine.hpp only declares, and it names these headers as their homes. Nothing
// else can make a body ring or a player play, so their makers are held too.
#include "runtime/sound/model.hpp"
#include "runtime/sound/profile.hpp"
#include "runtime/sound/wav.hpp"

using namespace client;
using namespace tetrachord;
using namespace tetrachord::sound;

namespace {

void names() {
    AGGREGATE(Settings, FIELD(sample_rate, int), FIELD(seed, std::uint64_t), FIELD(gain_db, float),
              FIELD(limiter, bool), FIELD(tick_seconds, float), FIELD(max_voices, std::uint32_t),
              FIELD(max_events, std::uint32_t), FIELD(mode_budget, std::uint32_t), FIELD(truncation, bool),
              FIELD(spring_budget, double));
    AGGREGATE(Controls, FIELD(gain, float), FIELD(pitch, float), FIELD(decay, float),
              FIELD(brightness, float));
    AGGREGATE(VoiceDef, FIELD(pose, Pose), FIELD(controls, Controls), FIELD(tap, Tap));
    AGGREGATE(BodyDef, FIELD(voice, VoiceDef), FIELD(model, std::shared_ptr<const Model>),
              FIELD(material, Material), FIELD(fixed, bool),
              FIELD(roughness, std::shared_ptr<const Profile>));
    AGGREGATE(OscillatorDef, FIELD(voice, VoiceDef), FIELD(frequency_hz, float), FIELD(wave, Wave),
              FIELD(level, float));
    AGGREGATE(PlayerDef, FIELD(voice, VoiceDef), FIELD(clip, std::shared_ptr<const Clip>), FIELD(loop, bool),
              FIELD(placed, bool), FIELD(start, Frame));
    AGGREGATE(WaterDef, FIELD(voice, VoiceDef));
    AGGREGATE(SoftDef, FIELD(voice, VoiceDef), FIELD(model, std::shared_ptr<const SoftModel>),
              FIELD(sound, SoftSound), FIELD(stiffness, float), FIELD(travel_delay, bool));
    AGGREGATE(Statistics, FIELD(frames, Frame), FIELD(voices_running, std::uint32_t),
              FIELD(modes_rendered, std::uint32_t), FIELD(modes_resting, std::uint32_t), FIELD(peak, float),
              FIELD(peak_before_limiter, float), FIELD(events_dropped, std::uint64_t),
              FIELD(blows_simplified, std::uint64_t), FIELD(voices_reset, std::uint64_t),
              FIELD(soft_on_springs, std::uint32_t), FIELD(soft_on_modes, std::uint32_t),
              FIELD(soft_handovers, std::uint64_t));
    are<Tap>(Tap::none, Tap::stereo, Tap::mono);
    are<Wave>(Wave::sine, Wave::triangle, Wave::square, Wave::saw);
    are<SoftSound>(SoftSound::automatic, SoftSound::springs, SoftSound::modes);
    are<SoftPath>(SoftPath::springs, SoftPath::modes, SoftPath::too_stiff, SoftPath::over_budget);
    are<float>(full_scale_pa);
    are<Frame>(latency_frames);
    are<std::size_t>(max_tap_frames);
    AGGREGATE(Clip, FIELD(sample_rate, int), FIELD(channels, int), FIELD(samples, std::vector<float>));
    are<std::size_t>(soft_mode_count, SoftModes{}.size());
    EXPECT(full_scale_pa == 2 && check(Settings{}) && !check(Settings{.sample_rate = 1}));
    EXPECT(Controls{} == Controls{1, 1, 1, 0});
}

/// The peak of the next tenth of a second.
float listen(Engine& engine) {
    std::vector<float> stereo(2 * 4800);
    engine.render(stereo);
    float peak = 0;
    for (const float sample : stereo) peak = std::max(peak, std::abs(sample));
    return peak;
}

void sources() {
    Engine engine(Settings{48000, 1, 0, false});
    EXPECT(!engine.settings().limiter && engine.set_listener(looking_at({0, 0, 1}, Vec3(0))) &&
           engine.set_gain_db(0));
    EXPECT(engine.set_listener(looking_at({0, 0, 1}, Vec3(0)), 0) && engine.set_gain_db(0, 0));
    const BodyId tone =
        must(engine.add(OscillatorDef{VoiceDef{Pose{}, Controls{}, Tap::mono}, 1000, Wave::sine, 0.25F}));
    EXPECT(engine.contains(tone) && listen(engine) == 0);
    std::vector<float> mono(480);
    engine.read_tap(tone, mono);
    EXPECT(within(std::ranges::max(mono), 0.25, 0.02));
    EXPECT(engine.set_pose(tone, {}) && engine.set_pose(tone, {}, 0) && engine.set_controls(tone, {}) &&
           engine.set_controls(tone, {}, 0));
    engine.remove(tone);
    engine.remove(tone, 0);

    const Clip clip = must(decode_wav(
        std::as_bytes(std::span<const char>(must(encode_wav({48000, 1, std::vector<float>(9600, 0.5F)}))))));
    EXPECT(engine.add(PlayerDef{.clip = std::make_shared<Clip>(clip), .placed = false}) &&
           listen(engine) > 0.3F);
    const Statistics statistics = engine.statistics();
    EXPECT(statistics.frames >= 9600 && statistics.events_dropped == 0);
    engine.follow(9600);
}

void bubbles() {
    Engine engine;
    const BodyId pool = must(engine.add(WaterDef{}));
    EXPECT(engine.post(Bubble{0, {0, 0, -1}, 0.003F, 0.05F, 0.2F, pool}) && listen(engine) > 0);
}

void bodies(const char* file) {
    std::ifstream stream(file, std::ios::binary);
    const std::string bytes(std::istreambuf_iterator<char>(stream), {});
    const auto asset = std::make_shared<const Asset>(must(decode_asset(std::as_bytes(std::span(bytes)))));
    Clip scrape{48000, 1, std::vector<float>(48000)};
    for (std::size_t i = 0; i < scrape.frames(); ++i)
        scrape.samples[i] = std::sin(static_cast<float>(i * i % 997));
    are<std::shared_ptr<const Profile>>(Profile::fractal(2));

    Engine engine;
    const BodyId bar = must(engine.add(BodyDef{.voice = {.pose = {{0, -0.5F, -0.5F}}},
                                               .model = must(Model::create(asset)),
                                               .roughness = must(Profile::recorded(scrape, 0.25))}));
    const Touch top{bar, {0, 0.005F, 0}, {0, -1, 0}};
    EXPECT(listen(engine) == 0);
    EXPECT(engine.post(Impact{4800, top, Touch{}, 0.01F, 1, 0.5F}) && listen(engine) > 1e-4F);
    EXPECT(engine.post(Contact{9600, top, Touch{}, 1, 0.2F}) &&
           engine.post(ModeLoad{.start = 9600, .body = bar}));
    EXPECT(engine.audition(bar, 0) && engine.audition(bar, 1, 0.1F));
}

void soft_bodies() {
    SoftNetwork network{
        .positions = {{0.1F, 0.1F, 0.1F}, {0.1F, -0.1F, -0.1F}, {-0.1F, 0.1F, -0.1F}, {-0.1F, -0.1F, 0.1F}},
        .masses = {0.1F, 0.1F, 0.1F, 0.1F},
        .loss = 0.02F};
    for (Index a = 0; a < 4; ++a) {
        for (Index b = 0; b < a; ++b) network.springs.push_back({{a, b}, std::sqrt(0.08F), 1e5F, 0});
        network.patches.push_back({{{a, a, a, a}}, network.positions[a], 0.2F * network.positions[a]});
    }
    const std::shared_ptr<const SoftModel> model = must(SoftModel::create(network));
    EXPECT(SoftModel::create(network, std::vector<Index>{0}, nullptr));

    // A tetrahedron of springs is fastest when it breathes, at 2 sqrt(k / m).
    const SoftTuning tuning = model->tune({});
    EXPECT(within(std::ranges::max(tuning.omegas), 2000, 0.02) && tuning.top_omega > 1900 && !tuning.taut);
    EXPECT(within(model->mass, 0.4, 1e-4) && model->radius > 0 && model->pair_count == 6 &&
           model->network.springs.size() == 6);
    EXPECT(model->step_rate() > 0 && SoftModel::oversampling > 0 &&
           model->field_index(3, 2) < model->field_size());
    are<SoftTuning>(model->resting);
    are<std::vector<Index>>(model->places);
    are<std::vector<float>>(model->scales, model->rigid, model->modes, model->drives, model->multipoles,
                            model->mode_multipoles);
    are<Mat3>(model->dipoles);

    Engine engine;
    const BodyId body =
        must(engine.add(SoftDef{{.pose = {{0, 0, -1}}}, model, SoftSound::springs, 1, false}));
    EXPECT(engine.post(Retune{body, 0, 1, 1, {}}));
    EXPECT(engine.post(NodeForce{body, 0, 1e-3F, 0.01F, Vec3(-0.01F), {0}, {1}}));
    EXPECT(listen(engine) > 0 && engine.soft_path(body) == SoftPath::springs);
}

}  // namespace

int main(int /*count*/, char** arguments) {
    names();
    sources();
    bubbles();
    bodies(arguments[1]);
    soft_bodies();
}
