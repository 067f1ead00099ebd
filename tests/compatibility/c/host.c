/* A game written against the release. It is built twice: with the released tetrachord.h beside it, as a game
 * that has shipped, and with today's, as one that is compiled again.
 *
 *     host ASSET.tetc LOWEST_HZ
 */
#ifdef TODAYS_HEADER
#include <tetrachord.h>
#else
#include "tetrachord.h"
#endif

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void expect(int holds, const char* what, int line) {
    if (holds) return;
    fprintf(stderr, "host.c:%d: %s (last error: %s)\n", line, what, tc_last_error());
    exit(1);
}

#define EXPECT(holds) expect(holds, #holds, __LINE__)
#define OK(call) EXPECT((call) == TC_OK)

/* Pointers to different types cannot be subtracted, so this holds the type as well as the offset. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and members */
#define FIELD(Struct, Type, name, offset) \
    EXPECT(offsetof(Struct, name) == (offset) && sizeof(&((Struct*)0)->name - (Type*)0) > 0)
/* NOLINTEND(bugprone-macro-parentheses) */

enum { tick_frames = 800, ticks = 15, frames = tick_frames * ticks, guard = 0x5a };

static const TcQuat upright = {0, 0, 0, 1};
static const TcVec3 origin = {0, 0, 0};
static const TcVec3 ear = {0.1F, 0.4F, 0.3F};

static char asset[1 << 20];
static size_t asset_size;
static float stereo[2 * frames];

/* NOLINTBEGIN(bugprone-sizeof-expression) */
static void layout(void) {
    EXPECT(TC_OK == 0 && TC_BAD_ARGUMENT == 1 && TC_BAD_HANDLE == 2);
    EXPECT(TC_BAD_MODEL == 3 && TC_FULL == 4 && TC_OUT_OF_MEMORY == 5);
    EXPECT(sizeof(TcResult) == sizeof(int) && sizeof(TcModel) == 8 && sizeof(TcBody) == 8);

    EXPECT(sizeof(TcVec3) == 12);
    FIELD(TcVec3, float, x, 0);
    FIELD(TcVec3, float, y, 4);
    FIELD(TcVec3, float, z, 8);

    EXPECT(sizeof(TcQuat) == 16);
    FIELD(TcQuat, float, x, 0);
    FIELD(TcQuat, float, y, 4);
    FIELD(TcQuat, float, z, 8);
    FIELD(TcQuat, float, w, 12);

    EXPECT(sizeof(TcSettings) == 40);
    FIELD(TcSettings, uint32_t, sample_rate, 0);
    FIELD(TcSettings, uint32_t, max_models, 4);
    FIELD(TcSettings, uint32_t, max_bodies, 8);
    FIELD(TcSettings, uint32_t, max_events, 12);
    FIELD(TcSettings, uint32_t, mode_budget, 16);
    FIELD(TcSettings, float, gain_db, 20);
    FIELD(TcSettings, int, no_limiter, 24);
    FIELD(TcSettings, int, offline, 28);
    FIELD(TcSettings, uint64_t, seed, 32);

    EXPECT(sizeof(TcModelInfo) == 48);
    FIELD(TcModelInfo, float, mass, 0);
    FIELD(TcModelInfo, TcVec3, centre_of_mass, 4);
    FIELD(TcModelInfo, TcVec3, lower, 16);
    FIELD(TcModelInfo, TcVec3, upper, 28);
    FIELD(TcModelInfo, uint32_t, mode_count, 40);
    FIELD(TcModelInfo, float, lowest_hz, 44);

    EXPECT(sizeof(TcBodySettings) == 56);
    FIELD(TcBodySettings, TcModel, model, 0);
    FIELD(TcBodySettings, TcVec3, position, 8);
    FIELD(TcBodySettings, TcQuat, rotation, 20);
    FIELD(TcBodySettings, int, fixed, 36);
    FIELD(TcBodySettings, int, mono, 40);
    FIELD(TcBodySettings, float, young, 44);
    FIELD(TcBodySettings, float, roughness, 48);
    FIELD(TcBodySettings, float, mass, 52);

    EXPECT(sizeof(TcImpact) == 64);
    FIELD(TcImpact, TcBody, a, 0);
    FIELD(TcImpact, TcBody, b, 8);
    FIELD(TcImpact, TcVec3, point, 16);
    FIELD(TcImpact, TcVec3, normal, 28);
    FIELD(TcImpact, float, impulse, 40);
    FIELD(TcImpact, float, speed, 44);
    FIELD(TcImpact, float, mass, 48);
    FIELD(TcImpact, float, restitution, 52);
    FIELD(TcImpact, float, time, 56);

    EXPECT(sizeof(TcContact) == 56);
    FIELD(TcContact, TcBody, a, 0);
    FIELD(TcContact, TcBody, b, 8);
    FIELD(TcContact, TcVec3, point, 16);
    FIELD(TcContact, TcVec3, normal, 28);
    FIELD(TcContact, float, load, 40);
    FIELD(TcContact, float, slip_speed, 44);
    FIELD(TcContact, float, roll_speed, 48);

    EXPECT(sizeof(TcBubble) == 28);
    FIELD(TcBubble, TcVec3, position, 0);
    FIELD(TcBubble, float, radius, 12);
    FIELD(TcBubble, float, depth, 16);
    FIELD(TcBubble, float, speed, 20);
    FIELD(TcBubble, float, time, 24);

    EXPECT(sizeof(TcStatistics) == 40);
    FIELD(TcStatistics, uint32_t, voices_running, 0);
    FIELD(TcStatistics, uint32_t, modes_rendered, 4);
    FIELD(TcStatistics, uint32_t, modes_resting, 8);
    FIELD(TcStatistics, uint32_t, latency_frames, 12);
    FIELD(TcStatistics, uint64_t, blows, 16);
    FIELD(TcStatistics, uint64_t, events_dropped, 24);
    FIELD(TcStatistics, float, peak, 32);
}
/* NOLINTEND(bugprone-sizeof-expression) */

/* The amplitude at `hz` in the left channel, through a Hann window. */
static double level_at(double hz) {
    const double turn = 2 * acos(-1.0);
    double re = 0;
    double im = 0;
    for (int i = 0; i < frames; ++i) {
        const double sample = stereo[2 * i] * (1 - cos(turn * i / frames));
        re += sample * cos(turn * hz * i / 48000);
        im += sample * sin(turn * hz * i / 48000);
    }
    return 2 * hypot(re, im) / frames;
}

/* Whether a tone within 0.5% of `hz` stands clear of what lies 10% to each side. */
static int rings_at(double hz) {
    double level = 0;
    for (int step = -5; step <= 5; ++step) level = fmax(level, level_at(hz * (1 + 0.001 * step)));
    return level > 1e-6 && level > 10 * fmax(level_at(0.9 * hz), level_at(1.1 * hz));
}

static void play(TcEngine* engine, const TcContact* contact) {
    for (int tick = 0; tick < ticks; ++tick) {
        if (contact) OK(tc_report_contact(engine, contact));
        tc_render(engine, stereo + 2 * tick * tick_frames, tick_frames);
        OK(tc_begin_tick(engine, 1.0 / 60));
    }
}

static TcEngine* start(TcBodySettings* settings, TcBody* body) {
    const TcSettings offline = {48000, 4, 8, 256, 1000, 0, 1, 1, 7};
    TcEngine* engine = NULL;
    OK(tc_create(&offline, &engine));
    OK(tc_load_model(engine, asset, asset_size, &settings->model));
    OK(tc_create_body(engine, settings, body));
    OK(tc_set_listener(engine, ear, upright));
    OK(tc_set_gain(engine, -6));
    OK(tc_begin_tick(engine, 1.0 / 60));
    OK(tc_set_pose(engine, *body, origin, upright));
    return engine;
}

static void tap(TcEngine* engine, TcBody body) {
    const TcImpact impact = {body, 0, {0.09F, 0.005F, 0}, {0, -1, 0}, 0.01F, 2, 0.004F, 0.5F, 0.001F};
    OK(tc_report_impact(engine, &impact));
}

static void ring(double lowest_hz, float pitch) {
    TcBodySettings settings = {0};
    TcBody body = 0;
    TcEngine* engine = start(&settings, &body);
    OK(tc_set_controls(engine, body, 1, pitch, 1, 0));
    play(engine, NULL);
    EXPECT(level_at(pitch * lowest_hz) == 0);
    tap(engine, body);
    play(engine, NULL);
    EXPECT(rings_at(pitch * lowest_hz));

    /* The library must write nothing past the structs as the host knows them. */
    struct {
        TcModelInfo info;
        unsigned char after[8];
    } model;
    struct {
        TcStatistics statistics;
        unsigned char after[8];
    } state;
    memset(&model, guard, sizeof model);
    memset(&state, guard, sizeof state);
    OK(tc_get_model_info(engine, settings.model, &model.info));
    OK(tc_get_statistics(engine, &state.statistics));
    for (int i = 0; i < 8; ++i) EXPECT(model.after[i] == guard && state.after[i] == guard);
    EXPECT(fabs(model.info.lowest_hz / lowest_hz - 1) < 0.005 && model.info.mode_count > 0);
    EXPECT(fabs(model.info.mass - 0.108) < 1e-4 &&
           fabs(model.info.upper.x - model.info.lower.x - 0.2) < 1e-4);
    EXPECT(state.statistics.blows == 1 && state.statistics.events_dropped == 0 && state.statistics.peak > 0);
    EXPECT(state.statistics.voices_running > 0 && state.statistics.modes_rendered > 0);
    tc_destroy(engine);
}

static void place_it_oneself(void) {
    static float mono[4096];
    TcBodySettings settings = {.mono = 1};
    TcBody body = 0;
    TcEngine* engine = start(&settings, &body);
    tap(engine, body);
    play(engine, NULL);
    tc_read_body(engine, body, mono, 4096);
    double energy = 0;
    for (int i = 0; i < 4096; ++i) energy += mono[i] * mono[i];
    EXPECT(energy > 0 && level_at(1000) == 0);
    tc_destroy(engine);
}

static void scrape_and_bubble(void) {
    const TcBodySettings stone = {0, {0, -1, 0}, {0, 0, 0, 1}, 1, 0, 5e10F, 1e-4F, 0};
    const TcBubble bubble = {{0, 0, 0}, 0.003F, 0.5F, 0.2F, 0.001F};
    TcBodySettings settings = {0};
    TcContact contact = {0, 0, {0.09F, -0.005F, 0}, {0, 1, 0}, 1, 0.5F, 0};
    TcEngine* engine = start(&settings, &contact.a);
    OK(tc_create_body(engine, &stone, &contact.b));
    OK(tc_report_bubble(engine, &bubble));
    play(engine, NULL);
    EXPECT(level_at(3.287 / 0.003) > 2 * level_at(2 * 3.287 / 0.003));
    tc_destroy(engine);

    engine = start(&settings, &contact.a);
    OK(tc_create_body(engine, &stone, &contact.b));
    play(engine, &contact);
    EXPECT(level_at(1000) > 0);
    tc_destroy(engine);
}

static void refusals(void) {
    const TcSettings small = {.max_models = 1};
    TcBodySettings settings = {0};
    TcEngine* engine = NULL;
    TcModel other = 0;
    TcBody body = 0;
    OK(tc_create(NULL, &engine));
    tc_destroy(engine);
    tc_destroy(NULL);
    OK(tc_create(&small, &engine));
    EXPECT(tc_load_model(engine, "no asset", 8, &other) == TC_BAD_MODEL && strlen(tc_last_error()) > 0);
    OK(tc_load_model(engine, asset, asset_size, &settings.model));
    EXPECT(tc_load_model(engine, asset, asset_size, &other) == TC_FULL);
    EXPECT(tc_set_gain(engine, NAN) == TC_BAD_ARGUMENT);
    OK(tc_create_body(engine, &settings, &body));
    OK(tc_release_model(engine, settings.model));
    EXPECT(tc_release_model(engine, settings.model) == TC_BAD_HANDLE);
    OK(tc_destroy_body(engine, body));
    EXPECT(tc_set_pose(engine, body, origin, upright) == TC_BAD_HANDLE);
    tc_destroy(engine);
}

int main(int count, char** arguments) {
    EXPECT(count == 3);
    FILE* file = fopen(arguments[1], "rb");
    EXPECT(file != NULL);
    asset_size = fread(asset, 1, sizeof asset, file);
    fclose(file);

    layout();
    ring(atof(arguments[2]), 1);
    ring(atof(arguments[2]), 0.5F);
    place_it_oneself();
    scrape_and_bubble();
    refusals();
    return 0;
}
