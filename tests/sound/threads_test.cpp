// The audio thread beside a busy control thread. Without a sanitizer, this program stands in for the C
// library's allocator and locks, and counts the audio thread's calls; with ThreadSanitizer, the same run
// looks for races.
#include <dlfcn.h>
#include <pthread.h>
#include <tetrachord.h>

#include <mutex>
#include <thread>

#include "runtime/base/random.hpp"
#include "runtime/sound/wav.hpp"
#include "tests/sound/studio.hpp"
#include "tests/support/catch.hpp"

#ifdef TETRACHORD_SOFTBODY
#include "tests/softbody/host.hpp"
#endif

namespace {

thread_local bool trapping = false;
thread_local int trapped_calls = 0;

}  // namespace

#if defined(__GLIBC__) && !defined(__SANITIZE_THREAD__) && !defined(__SANITIZE_ADDRESS__)
#define TETRACHORD_TRAPS

// NOLINTBEGIN(readability-identifier-naming): the names are the C library's
#pragma GCC visibility push(default)
extern "C" {

void* __libc_malloc(std::size_t size);
void* __libc_calloc(std::size_t count, std::size_t size);
void* __libc_realloc(void* memory, std::size_t size);
void* __libc_memalign(std::size_t alignment, std::size_t size);
void __libc_free(void* memory);

void* malloc(std::size_t size) noexcept {
    trapped_calls += trapping ? 1 : 0;
    return __libc_malloc(size);
}
void* calloc(std::size_t count, std::size_t size) noexcept {
    trapped_calls += trapping ? 1 : 0;
    return __libc_calloc(count, size);
}
void* realloc(void* memory, std::size_t size) noexcept {
    trapped_calls += trapping ? 1 : 0;
    return __libc_realloc(memory, size);
}
void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
    trapped_calls += trapping ? 1 : 0;
    return __libc_memalign(alignment, size);
}
void free(void* memory) noexcept {
    trapped_calls += trapping ? 1 : 0;
    __libc_free(memory);
}
int pthread_mutex_lock(pthread_mutex_t* mutex) noexcept {
    trapped_calls += trapping ? 1 : 0;
    return reinterpret_cast<int (*)(pthread_mutex_t*)>(dlsym(RTLD_NEXT, "pthread_mutex_lock"))(mutex);
}
}
#pragma GCC visibility pop
// NOLINTEND(readability-identifier-naming)
#endif

namespace tetrachord::test {
namespace {

using namespace sound;

#ifdef TETRACHORD_TRAPS
TEST_CASE("the traps catch an allocation and a lock") {
    std::mutex mutex;
    trapped_calls = 0;
    trapping = true;
    ::operator delete(::operator new(8));
    const int allocating = trapped_calls;
    mutex.lock();
    trapping = false;
    mutex.unlock();
    CHECK(allocating == 2);
    CHECK(trapped_calls > allocating);
}
#endif

/// Adds a voice of any kind. The engine is left as the only owner of its data, so it is the engine that frees
/// them.
Result<VoiceId> add_any_voice(Engine& engine, const Asset& asset, Random& random) {
    const VoiceDef voice{.pose = {ahead}, .tap = random.next() % 2 == 0 ? Tap::stereo : Tap::none};
    switch (random.next() % 9) {
        case 0:
            return engine.add(OscillatorDef{.voice = voice, .wave = Wave::saw});
        case 1:
            return engine.add(
                PlayerDef{.voice = voice,
                          .clip = std::make_shared<const Clip>(Clip{44100, 1, std::vector(999, 0.1F)}),
                          .loop = true});
        case 2:
            return engine.add(WaterDef{voice});
        case 3:
            return engine.add(SoftDef{.voice = voice, .model = soft_tetrahedron(), .travel_delay = true});
        case 4:
            return engine.add(
                SoftDef{.voice = voice, .model = soft_tetrahedron(), .sound = SoftSound::modes});
        case 5:
            return engine.add(RoomDef{.voice = {.tap = Tap::stereo}, .t60 = 0.1F, .treble = 0.7F});
        default:
            return engine.add(BodyDef{.voice = voice, .model = model_of(asset)});
    }
}

/// The events of soft bodies and of water. A voice ignores those that are not for its kind.
void post_soft_and_wet(Engine& engine, VoiceId voice, Frame now, Random& random) {
    engine.post(voice, node_force(now, random.next() % 2 == 0 ? 1e-3F : 0));
    const std::vector tensions(6, random.uniform(0, 100));
    // Now and then it is too stiff to step, and passes to its modes.
    const float stiffness = random.next() % 16 == 0 ? 1e4F : random.uniform(0.5F, 2);
    engine.post(voice, Retune{{}, now, stiffness, random.uniform(0.5F, 2), tensions});
    engine.post(voice, Bubble{.start = now, .position = ahead, .radius = random.uniform(0.001F, 0.01F)});
    FluidLoading load{.start = now, .first = static_cast<Index>(random.next() % 40)};
    load.factors.fill({random.uniform(0.5F, 1), random.uniform(0.1F, 1)});
    engine.post(voice, load);
}

TEST_CASE("the audio thread neither allocates, frees nor locks, whatever the control thread does") {
    Studio studio({.gain_db = 20, .max_voices = 24, .mode_budget = 100});
    const Asset asset = ringing_asset(spread_frequencies(40));
    std::atomic<Frame> allowed = 0;
    std::atomic<VoiceId> watched;
    int audio_calls = -1;
    double loudest = 0;
    std::jthread audio([&](const std::stop_token& stop) {
        std::array<float, 2 * 190> block{};
        trapping = true;
        while (!stop.stop_requested()) {
            if (studio.statistics().frames > allowed.load(std::memory_order_relaxed)) {
                std::this_thread::yield();
                continue;
            }
            studio.render(block);
            loudest = std::max(loudest, peak(block));
            studio.read_tap(watched.load(std::memory_order_relaxed), block);
        }
        trapping = false;
        audio_calls = trapped_calls;
    });

    Random random(1);
    std::array<VoiceId, 12> ids{};
    const auto any = [&]() -> VoiceId& { return ids[random.next() % ids.size()]; };
    int added = 0;
    std::uint32_t on_springs = 0;
    std::uint32_t on_modes = 0;
    Frame skipped = 0;
    for (Frame now = 0; now < 200 * 800; now += 800) {
        allowed.store(now + 1600, std::memory_order_relaxed);
        skipped += now == 190 * 800 ? 48000 : 0;  // as after a pause in the audio
        studio.follow(now + skipped);
        VoiceId& replaced = any();
        studio.remove(replaced, now);
        if (const Result<VoiceId> id = add_any_voice(studio, asset, random)) {
            replaced = *id;
            ++added;
        }
        watched.store(any(), std::memory_order_relaxed);
        for (int i = 0; i < 6; ++i) studio.post(impact_on(any(), bar_end, now + random.next() % 800));
        studio.post(VoiceContact{now, impact_on(ids[0]).a, impact_on(ids[1]).a, 3, 0.2F, 0.3F, 0.3F});
        studio.set_pose(any(), {{random.uniform(-1, 1), 0, -1}}, now);
        studio.set_controls(any(), {.pitch = random.uniform(0.5F, 2), .brightness = 1}, now);
        studio.audition(any(), 3);
        studio.set_propagation(now / 8000 % 2 == 0, now);
        for (const VoiceId voice : {any(), any(), any(), VoiceId{}})
            post_soft_and_wet(studio, voice, now, random);
        on_springs += studio.statistics().soft_on_springs;
        on_modes += studio.statistics().soft_on_modes;
        while (studio.statistics().frames < now) std::this_thread::sleep_for(std::chrono::microseconds(100));
    }
    audio.request_stop();
    audio.join();
    CHECK(audio_calls == 0);
    CHECK(added > 100);
    CHECK(on_springs > 0);
    CHECK(on_modes > 0);
    CHECK(studio.statistics().soft_handovers > 0);
    CHECK((loudest > 0.1 && loudest < 1));
}

/// Every call that sets how the scene is heard.
void change_the_mix(TcEngine* engine, TcBody body, Random& random) {
    const auto rarely = [&] { return random.next() % 8 == 0 ? 1 : 0; };
    const TcBus bus{sizeof bus, random.uniform(-10, 0), rarely(), rarely()};
    const TcRoom room{sizeof room, {5, 3, 4}, 0.1F};
    CHECK(tc_set_bus(engine, random.next() % 3, &bus) == TC_OK);
    CHECK(tc_set_body_bus(engine, body, random.next() % 3) == TC_OK);
    CHECK(tc_set_occlusion(engine, body, random.uniform()) == TC_OK);
    CHECK(tc_set_paused(engine, rarely()) == TC_OK);
    CHECK(tc_set_time_scale(engine, random.uniform(0.5F, 2)) == TC_OK);
    CHECK(tc_set_propagation(engine, rarely()) == TC_OK);
    if (rarely() != 0) CHECK(tc_set_room(engine, rarely() != 0 ? nullptr : &room) == TC_OK);
}

TEST_CASE("nor does it through the static C library, while a third thread prepares models") {
    CHECK(tc_set_allocator(nullptr) == TC_UNSUPPORTED);
    const std::vector<std::byte> bytes = must(encode_asset(ringing_asset(spread_frequencies(20))));
    TcEngine* engine = nullptr;
    TcPreparedModel* shared = nullptr;
    REQUIRE(tc_create(nullptr, &engine) == TC_OK);
    REQUIRE(tc_prepare_model(bytes.data(), bytes.size(), &shared) == TC_OK);
    std::atomic<int> ticks = 0;
    std::atomic<TcPreparedModel*> ready = nullptr;
    int audio_calls = -1;
    std::jthread audio([&] {
        std::array<float, 2 * 400> block{};
        trapping = true;
        for (int tick = 0; tick < 100; ++tick) {
            while (ticks.load(std::memory_order_relaxed) < tick) std::this_thread::yield();
            tc_render(engine, block.data(), 400);
            tc_read_bus(engine, tick % 3, block.data(), 400);
        }
        trapping = false;
        audio_calls = trapped_calls;
    });
    std::jthread loader([&] {
        for (int i = 0; i < 40; ++i) {
            const TcVariation variation{sizeof variation, 1 + 0.01F * static_cast<float>(i)};
            TcPreparedModel* varied = nullptr;
            tc_vary_model(shared, &variation, &varied);
            tc_release_prepared_model(ready.exchange(varied));
        }
    });

    Random random(2);
    for (; ticks < 100; ticks.fetch_add(1, std::memory_order_relaxed)) {
        TcPreparedModel* varied = ready.exchange(nullptr);
        TcBodySettings settings{.position = {0, 0, -1}};
        TcImpact impact{.normal = {0, 1, 0}, .speed = 1, .mass = 0.001F};
        CHECK(tc_add_model(engine, varied != nullptr ? varied : shared, &settings.model) == TC_OK);
        tc_release_prepared_model(varied);
        CHECK(tc_create_body(engine, &settings, &impact.a) == TC_OK);
        change_the_mix(engine, impact.a, random);
        CHECK(tc_report_impact(engine, &impact) == TC_OK);
        TcCosts costs{sizeof costs};
        std::size_t count = 0;
        CHECK(tc_get_costs(engine, &costs) == TC_OK);
        CHECK(tc_get_sounding_bodies(engine, nullptr, 0, &count) == TC_OK);
    }
    audio.join();
    loader.join();
    CHECK(audio_calls == 0);
    tc_release_prepared_model(ready);
    tc_release_prepared_model(shared);
    tc_destroy(engine);
}

#ifdef TETRACHORD_SOFTBODY
TEST_CASE("nor while soft bodies come, bounce, change and go, and a third thread makes their models") {
    SoftHost host({}, {});
    host.add({.shape = TC_PLANE});
    std::atomic<int> ticks = 0;
    std::atomic<TcSoftModel*> ready = nullptr;
    int audio_calls = -1;
    double loudest = 0;
    std::jthread audio([&] {
        std::array<float, 2 * 800> block{};
        trapping = true;
        for (int tick = 0; tick < 60; ++tick) {
            while (ticks.load(std::memory_order_relaxed) < tick) std::this_thread::yield();
            tc_render(host.engine, block.data(), 800);
            loudest = std::max(loudest, peak(block));
        }
        trapping = false;
        audio_calls = trapped_calls;
    });
    std::jthread loader([&] {
        for (int i = 0; i < 3; ++i) tc_soft_release_model(ready.exchange(soft_cube(8).release()));
    });

    std::array<TcSoftBody, 3> cubes{};
    for (int tick = 0; tick < 60; ticks.store(++tick, std::memory_order_relaxed)) {
        const std::size_t which = tick / 4 % cubes.size();
        const SoftModelPointer made(tick % 4 == 0 ? ready.exchange(nullptr) : nullptr, tc_soft_release_model);
        const TcSoftBodySettings settings{
            sizeof settings, made.get(), {{0.3F * which, 0.15F, 0}, {}, {0, -2, 0}}};
        if (tick % 4 == 0) tc_soft_destroy_body(host.world, cubes[which]);
        if (tick % 4 == 0 && !made) cubes[which] = host.add_cube(settings.motion);
        if (made) must(tc_soft_create_body(host.world, &settings, &cubes[which]));
        must(tc_begin_tick(host.engine, 1.0 / 60));
        must(tc_soft_set_parameters(host.world, cubes[which], 1 + 0.1F * (tick % 4), 1, 100.0F * (tick % 4)));
        must(tc_soft_apply_impulse(host.world, cubes[which], {0, 0, 0.1F}, settings.motion.position));
        must(tc_soft_step(host.world, 1.0 / 60));
    }
    audio.join();
    loader.join();
    tc_soft_release_model(ready);
    CHECK(audio_calls == 0);
    CHECK(loudest > 1e-3);
}
#endif

}  // namespace
}  // namespace tetrachord::test
