#include <numeric>

#include "runtime/sound/mix/room_voice.hpp"
#include "tests/sound/studio.hpp"
#include "tests/support/catch.hpp"

namespace tetrachord::test {
namespace {

using namespace sound;

constexpr Vec3 room_source{-0.7F, 1.1F, -0.4F};
constexpr Vec3 room_listener{0.6F, 1.5F, 0.9F};

/// The left ear's response to a unit impulse at 1 m, from the direct sound on.
std::vector<float> room_response(const RoomDef& room, double seconds, int rate = default_sample_rate,
                                 Vec3 source = room_source) {
    Studio studio({.sample_rate = rate, .limiter = false, .max_voices = 4, .max_events = 16});
    studio.set_listener(looking_at(room_listener, source));
    must(studio.add(room));
    must(studio.add(PlayerDef{{.pose = {source}}, std::make_shared<Clip>(Clip{rate, 1, {1}})}));
    std::vector<float> heard = studio.record_left(seconds);
    heard.erase(heard.begin(), heard.begin() + latency_frames);
    return heard;
}

double energy_of(Signal signal) {
    return square(rms(signal)) * static_cast<double>(signal.size());
}

/// From Schroeder's backward integral, between -5 and -35 dB, with the direct sound left out.
double t60_of(Signal response, int rate) {
    double left = energy_of(response.subspan(1));
    const double whole = left;
    double frames = 0;
    for (const float sample : response.subspan(1)) {
        left -= square(sample);
        frames += left < whole * std::pow(10, -0.5) && left > whole * std::pow(10, -3.5) ? 1 : 0;
    }
    return 2 * frames / rate;
}

TEST_CASE("a room's T60 is that asked, and its level is that of a diffuse field") {
    const auto [size, t60, rate] = GENERATE(table<Vec3, float, int>({{{5, 2.6F, 4}, 0.4F, 48000},
                                                                     {{5, 2.6F, 4}, 0.15F, 96000},
                                                                     {{2.5F, 2.4F, 2}, 1.5F, 44100},
                                                                     {{30, 8, 20}, 2, 48000},
                                                                     {{2, 2.5F, 40}, 0.8F, 8000},
                                                                     {{60, 25, 30}, 8, 16000}}));
    CAPTURE(size.x, t60);
    const RoomDef room{.size = size, .t60 = t60};
    const std::vector<float> response = room_response(room, 1.2 * t60 + 0.05, rate);
    CHECK(t60_of(response, rate) == Approx(t60).epsilon(0.1));

    // Each second of the tail holds 4 pi c / V, less its decay.
    const double decay = 2 * t60_times_decay / t60;
    const double tail = energy_of(std::span(response).subspan(std::lround(t60 / 4 * rate)));
    const double theory =
        4 * pi * sound_speed / (size.x * size.y * size.z) * std::exp(-decay * t60 / 4) / decay;
    CHECK(10 * std::log10(tail / theory) == Approx(0).margin(1));
}

TEST_CASE("the floor's reflection and a wall's come when their images say") {
    const RoomDef room{.size = {8, 4, 9}};
    const std::vector<float> response = room_response(room, 0.1);
    const double direct = distance(room_source, room_listener);
    CHECK(response[0] == Approx(1 / direct).epsilon(1e-4));
    const auto check_image = [&](Vec3 image) {
        const double path = distance(image, room_listener);
        const auto frame = static_cast<std::size_t>((path - direct) / sound_speed * default_sample_rate);
        const float pan = ear_gains(looking_at(room_listener, room_source), image, 0).x;
        CHECK(response[frame] + response[frame + 1] ==
              Approx(std::sqrt(1 - absorption(room)) * pan).epsilon(0.1));
        return frame;
    };
    const std::size_t first = check_image(room_source * Vec3(1, -1, 1));
    CHECK(peak(std::span(response).subspan(1, first - 1)) < 1e-6);
    check_image({-8 - room_source.x, room_source.y, room_source.z});
}

TEST_CASE("a room's tail is like decaying noise, with no ringing line and no flutter") {
    const float t60 = GENERATE(0.4F, 2.0F);
    const std::vector<float> response =
        room_response({.size = Vec3(10, 4, 8) * t60 + 1.0F, .t60 = t60}, t60 + 0.1);
    const Signal part = between(response, t60 / 4, t60 / 4 + 0.3);
    std::vector<float> tail(part.begin(), part.end());
    for (std::size_t i = 0; i < tail.size(); ++i)
        tail[i] *= static_cast<float>(std::exp(t60_times_decay * static_cast<double>(i) / (48000 * t60)));

    // Of 400 bins of noise, the highest stands about 8 dB over their mean.
    std::vector<float> lines;
    lines.reserve(400);
    for (int bin = 0; bin < 400; ++bin)
        lines.push_back(static_cast<float>(amplitude_at(tail, 300 + 5 * bin)));
    CHECK(to_db(peak(lines) / rms(lines)) < 11);

    std::vector<float> envelope;
    envelope.reserve(30);
    for (int window = 0; window < 30; ++window)
        envelope.push_back(static_cast<float>(rms(between(tail, 0.01 * window, 0.01 * (window + 1)))));
    CHECK(to_db(peak(envelope) / std::ranges::min(envelope)) < 3);

    double echo = 0;
    for (std::size_t lag = 48; lag < 7200; ++lag)
        echo = std::max(echo, std::abs(std::inner_product(&tail[0], &tail[7200], &tail[lag], 0.0)));
    CHECK(echo < 0.15 * energy_of(std::span(tail).first(7200)));
}

TEST_CASE("treble shortens the top of a room's tail alone") {
    const std::vector<float> response = room_response({.t60 = 1, .treble = 0.5F}, 0.6);
    const std::vector<double> early = third_octave_powers(between(response, 0.1, 0.3));
    const std::vector<double> late = third_octave_powers(between(response, 0.35, 0.55));
    const auto t60_in = [&](int band) {
        const auto octave = [&](const auto& powers) {
            return powers[band - 1] + powers[band] + powers[band + 1];
        };
        return 0.25 * 60 / (10 * std::log10(octave(early) / octave(late)));
    };
    CHECK(t60_in(17) == Approx(1).epsilon(0.12));
    CHECK(t60_in(26) == Approx(0.5).epsilon(0.12));
}

TEST_CASE("a room ends in exact silence, rings again alike, and is gone once it is removed") {
    Studio studio;
    const VoiceId room = must(studio.add(RoomDef{.voice = {.pose = {{0, -1, 0}}}, .t60 = 0.3F}));
    const auto knock = [&] {
        must(studio.add(PlayerDef{{.pose = {ahead}}, std::make_shared<Clip>(Clip{48000, 1, {0.5F}})}));
        return studio.record_left(256.0 * 200 / 48000);
    };
    studio.record(256.0 / 48000);
    const std::vector<float> first = knock();
    CHECK(peak(between(first, 0.3, 0.4)) > 0);
    CHECK(peak(between(first, 0.9, 1.05)) == 0);
    CHECK(studio.statistics().voices_running == 0);
    CHECK(knock() == first);
    studio.remove(room);
    studio.record(0.02);
    CHECK(peak(between(knock(), 0.01, 1)) == 0);
}

TEST_CASE("a bubble and a tone feed a room alike, wherever they are") {
    const auto wet_share = [](bool bubble, float range) {
        Studio studio({.limiter = false, .max_voices = 4, .max_events = 16});
        const VoiceId room =
            must(studio.add(RoomDef{{.pose = {{0, -1, 0}}, .tap = Tap::stereo}, {9, 3, 9}, 0.5F}));
        const Bubble popped{.position = range * ahead, .radius = 0.001F};
        Studio dry;
        dry.post({}, Bubble{.position = ahead, .radius = popped.radius});
        const auto clip = std::make_shared<Clip>(Clip{48000, 1, dry.record_left(0.1)});
        bubble ? studio.post({}, popped) : !!studio.add(PlayerDef{{.pose = {popped.position}}, clip});
        double energy = 0;
        for (int i = 0; i < 6; ++i) {
            std::vector<float> stereo = studio.record(0.05);
            studio.read_tap(room, stereo);
            energy += energy_of(stereo);
        }
        return energy;
    };
    for (const float range : {0.5F, 3.0F})
        CHECK(wet_share(true, range) == Approx(wet_share(false, range)).epsilon(0.05));
}

TEST_CASE("a crowd at one place shares the floor image that one source has there") {
    const auto heard = [](int count) {
        Studio studio;
        studio.set_listener(looking_at(room_listener, room_source));
        must(studio.add(RoomDef{.t60 = 0.1F}));
        for (int i = 0; i < count; ++i)
            must(studio.add(
                OscillatorDef{{.pose = {room_source}}, 250, Wave::sine, 0.2F / static_cast<float>(count)}));
        return studio.record_left(0.3);
    };
    std::vector<float> difference = heard(40);
    const std::vector<float> alone = heard(1);
    for (std::size_t i = 0; i < alone.size(); ++i) difference[i] -= alone[i];
    CHECK(peak(difference) < 0.05 * peak(alone));
}

TEST_CASE("a room does not reflect off its floor what radiates into the half space already") {
    RoomInput room(3, 0.9F, 48000, 0);
    StereoBus mix(0);
    const RenderContext context{
        .listener = {{0, 1, 0}}, .listener_trajectory = Trajectory({0, 1, 0}), .mix = &mix, .room = &room};
    StereoBlock block{};
    block.right[0] = 1;
    Spatializer({.pose = {{0, 0, -2}}}, 0.1F)
        .mix(context, {block, Channels::mono_and_half_space, 1, mix}, {1, true, false});
    StereoBlock heard;
    mix.take(0, heard);
    CHECK(heard.left[0] == Approx(1 / std::sqrt(5)));
    room.floor.take(0, heard);
    CHECK(peak(heard.left) == 0);
    room.send.take(0, heard.left);
    CHECK(heard.left[0] == 0.5F);
}

TEST_CASE("absurd rooms are refused") {
    Studio studio;
    for (const RoomDef& room : {RoomDef{.size = {0.2F, 3, 3}}, RoomDef{.size = {5, 3, 5000}},
                                RoomDef{.size = {5, NAN, 5}}, RoomDef{.t60 = 0}, RoomDef{.t60 = 1e6F},
                                RoomDef{.treble = 0}, RoomDef{.size = Vec3(1), .t60 = 20}}) {
        const Result<VoiceId> added = studio.add(room);
        REQUIRE_FALSE(added);
        CHECK_FALSE(added.error().remedy.empty());
    }
}

}  // namespace
}  // namespace tetrachord::test
