/* Tetrachord's sound, for a game that has its own physics and its own mixer. C99.
 *
 * Units are SI and space is right-handed. Full scale is 2 Pa at the listener.
 * The library opens no file, thread or device.
 *
 * Threads: an engine may be used by two at once. The audio thread calls tc_render, tc_read_body and
 * tc_read_bus, which never allocate, free or lock. One other thread makes every other call on it, of which
 * only tc_create, tc_load_model, tc_create_body, tc_set_room, tc_set_bus and a failure allocate. One thread
 * may also do both jobs. Calls that take no engine may be made on any thread.
 *
 * Growth: a struct with no `size` never changes. In one that has it, set `size` to the struct's sizeof; later
 * versions add fields only at the end.
 */
#ifndef TETRACHORD_H
#define TETRACHORD_H

#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(TETRACHORD_BUILDING)
#define TC_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define TC_API __attribute__((visibility("default")))
#else
#define TC_API
#endif

#define TC_VERSION_MAJOR 0
#define TC_VERSION_MINOR 1
#define TC_VERSION_PATCH 0
#define TC_VERSION (TC_VERSION_MAJOR * 10000 + TC_VERSION_MINOR * 100 + TC_VERSION_PATCH)

#ifdef __cplusplus
extern "C" {
#endif

typedef struct TcEngine TcEngine;

/* Handles. 0 names nothing. A handle whose object is gone is refused, even after its place has been reused.
 * So is one of the other kind, or of another engine, living or destroyed. */
typedef uint64_t TcModel;
typedef uint64_t TcBody;

typedef enum TcResult {
    TC_OK = 0,
    TC_BAD_ARGUMENT = 1, /* a null pointer, or a number that is not finite or is out of range */
    TC_BAD_HANDLE = 2,
    TC_BAD_MODEL = 3, /* the bytes are not a cooked asset with modes */
    TC_FULL = 4,      /* a capacity of TcSettings is used up */
    TC_OUT_OF_MEMORY = 5,
    TC_UNSUPPORTED = 6 /* by this build of the library */
} TcResult;

/* A call that fails changes nothing, except that it zeroes the handle that it would have given, and that
 * events_dropped counts an event that found the queue full. This says why the calling thread's last one
 * failed, and names the argument, until its next failure. */
TC_API const char* tc_last_error(void);

typedef struct TcVec3 {
    float x, y, z;
} TcVec3;

typedef struct TcQuat {
    float x, y, z, w; /* all zero is taken as no rotation */
} TcQuat;

/* In every struct below, a field left at zero takes its default, so start from `= {0}`. */

/* ---- The library ---- */

/* The TC_VERSION that it was built with. */
TC_API uint32_t tc_version(void);

/* Both are called on whichever threads use the library, but never within the audio thread's calls. */
typedef struct TcAllocator {
    size_t size;
    void* (*allocate)(void* user, size_t bytes); /* aligned as by malloc; null gives TC_OUT_OF_MEMORY */
    void (*release)(void* user, void* memory, size_t bytes);
    void* user;
} TcAllocator;

/* For all that the library allocates from then on; null goes back to malloc. No other call may be under way.
 * Each block returns to the allocator that gave it, but for the tables of roughness, 2 MB for each slope in
 * use, which stay for the life of the process. The static library uses your program's operator new, and gives
 * TC_UNSUPPORTED. */
TC_API TcResult tc_set_allocator(const TcAllocator* allocator);

/* ---- The engine ---- */

typedef struct TcSettings {
    uint32_t sample_rate; /* 8000 to 192000; default 48000 */
    uint32_t max_models;  /* default 256; past it, tc_load_model gives TC_FULL */
    uint32_t max_bodies;  /* default 1024; past it, tc_create_body gives TC_FULL */
    uint32_t max_events;  /* waiting to be rendered; default 16384; past it, new ones give TC_FULL and are
                             dropped */
    uint32_t mode_budget; /* modes rendered at once; default 6000; past it, the least audible fade out */
    float gain_db;        /* ahead of the limiter */
    int no_limiter;       /* by default, tc_render stays under -1 dBFS */
    int offline; /* tc_begin_tick's time is then exactly that of the frames rendered, never adjusted */
    uint64_t seed;
} TcSettings;

/* `settings` may be null. */
TC_API TcResult tc_create(const TcSettings* settings, TcEngine** engine);

/* Neither thread may be in a call. Null is allowed. */
TC_API void tc_destroy(TcEngine* engine);

/* Call it once for each step of your physics, 0.0001 to 1 s long, before reporting that step's events. The
 * engine then keeps the events' spacing, keeps your clock in step with the audio, and tells impacts from
 * jitter. If you never call it, events sound as soon as they can, and every report is taken as an impact.
 *
 * Unless the engine is offline, ticks that run 0.5 s ahead of tc_render mean that the audio has paused. Their
 * impacts, scrapes and bubbles are dropped and counted; poses, controls and gain hold when it resumes. */
TC_API TcResult tc_begin_tick(TcEngine* engine, double seconds);

/* The listener faces along its own -Z, with +X to its right. It starts at the origin. */
TC_API TcResult tc_set_listener(TcEngine* engine, TcVec3 position, TcQuat rotation);

/* -200 to 120 dB. */
TC_API TcResult tc_set_gain(TcEngine* engine, float decibels);

/* Every body fades out within 0.1 s and stands still, and then goes on from there. Meanwhile impacts, scrapes
 * and bubbles are ignored, and a room rings out. You may stop ticking, unless the engine is offline. */
TC_API TcResult tc_set_paused(TcEngine* engine, int paused);

/* Slow or fast motion, 1/16 to 4: all sounds as a tape at that speed, but for the room. From the next tick
 * on, the seconds that you give are the game's, and each lasts 1 / scale in the sound. */
TC_API TcResult tc_set_time_scale(TcEngine* engine, float scale);

/* The slowest approach that counts as an impact, up to 10 m/s. The default, 0, stands for two ticks of free
 * fall: 0.37 m/s at 60 Hz. Go lower only if your solver's resting contacts are that steady. */
TC_API TcResult tc_set_gentlest_impact(TcEngine* engine, float speed);

/* ---- Space. Neither call acts on a `mono` body. ---- */

/* Travel time and Doppler's shift; off at first. */
TC_API TcResult tc_set_propagation(TcEngine* engine, int delay);

/* A box that the listener and all sources are taken to be in. */
typedef struct TcRoom {
    size_t size;
    TcVec3 sides;    /* 1 to 200 m each, with y up */
    float t60;       /* 0.05 to 20 s */
    float treble;    /* the T60 at 8 kHz as a share of that; 0.5 to 1; default 1 */
    float gain_db;   /* on all that the room adds; -200 to 60 */
    TcVec3 position; /* of the middle of the floor */
    TcQuat rotation;
} TcRoom;

/* Null for the open air, as at first. The last room fades out. Each counts against max_bodies until it has.
 */
TC_API TcResult tc_set_room(TcEngine* engine, const TcRoom* room);

/* ---- Buses: groups of bodies. Bubbles are on bus 0, and so is each body at first. ---- */

#define TC_BUS_COUNT 16

typedef struct TcBus {
    size_t size;
    float gain_db; /* -200 to 60; on what its bodies send to the room too */
    int paused;    /* as by tc_set_paused, which also pauses it */
    int apart;     /* its direct sound is left out of tc_render's mix, at once; see tc_read_bus */
} TcBus;

TC_API TcResult tc_set_bus(TcEngine* engine, uint32_t bus, const TcBus* settings);

/* ---- Models ---- */

/* Reads the bytes of a .tetc file, which you may then free. */
TC_API TcResult tc_load_model(TcEngine* engine, const void* bytes, size_t size, TcModel* model);

/* A model that belongs to no engine. It never changes, so threads and engines may share it. */
typedef struct TcPreparedModel TcPreparedModel;

/* All the work of tc_load_model, for a thread of your choice. */
TC_API TcResult tc_prepare_model(const void* bytes, size_t size, TcPreparedModel** prepared);

/* Another size or material, with no new cook. Poisson's ratio stays. A model of several materials has each
 * one's density and stiffness changed in proportion. */
typedef struct TcVariation {
    size_t size;
    float scale;     /* on every length; 1/16 to 16; default 1 */
    float density;   /* 0.1 to 1e6 kg/m^3; this and the rest default to the model's own */
    float young;     /* 100 to 1e14 Pa */
    float loss;      /* the loss factor, up to 2 */
    float alpha;     /* Rayleigh's mass term, up to 1e5 per second */
    float roughness; /* up to 0.01 m, rms */
} TcVariation;

/* The result is a copy, so let bodies share a few variations. */
TC_API TcResult tc_vary_model(const TcPreparedModel* prepared, const TcVariation* variation,
                              TcPreparedModel** varied);

/* It takes no time. The engine shares the model, so `prepared` may be released at once. */
TC_API TcResult tc_add_model(TcEngine* engine, const TcPreparedModel* prepared, TcModel* model);

/* Null is allowed. */
TC_API void tc_release_prepared_model(TcPreparedModel* prepared);

/* Bodies that use the model keep it until they go. */
TC_API TcResult tc_release_model(TcEngine* engine, TcModel model);

typedef struct TcModelInfo {
    float mass;            /* kg */
    TcVec3 centre_of_mass; /* in the source mesh's coordinates, in metres */
    TcVec3 lower, upper;   /* the bounding box, from the centre of mass */
    uint32_t mode_count;   /* that are played */
    float lowest_hz;       /* 0 if there are none */
} TcModelInfo;

TC_API TcResult tc_get_model_info(TcEngine* engine, TcModel model, TcModelInfo* info);

/* ---- Bodies ---- */

typedef struct TcBodySettings {
    TcModel model; /* 0 for a mute body, such as level geometry, which still shapes the sound of what touches
                      it */
    TcVec3 position; /* of the centre of mass */
    TcQuat rotation;
    int fixed; /* it never moves: it counts as infinitely heavy, and makes no click */
    int mono;  /* it is left out of tc_render's mix, for you to place; see tc_read_body */

    /* For a mute body only. */
    float young;     /* Pa; default 5e10, stone */
    float roughness; /* m, rms; default 1e-5 */
    float mass;      /* kg; default: as if fixed */
} TcBodySettings;

TC_API TcResult tc_create_body(TcEngine* engine, const TcBodySettings* settings, TcBody* body);

/* The body fades out over about 0.1 s, and counts against max_bodies until it has. */
TC_API TcResult tc_destroy_body(TcEngine* engine, TcBody body);

/* Set the pose before reporting a tick's events on the body: their points are read against it. */
TC_API TcResult tc_set_pose(TcEngine* engine, TcBody body, TcVec3 position, TcQuat rotation);

/* The designer's controls. They start at 1, 1, 1 and 0.
 *   gain        0 to 1000, times the pressure
 *   pitch       1/64 to 64, times every frequency
 *   decay       0.001 to 1000, times every ring time
 *   brightness  -24 to 24, dB per octave about 1 kHz */
TC_API TcResult tc_set_controls(TcEngine* engine, TcBody body, float gain, float pitch, float decay,
                                float brightness);

TC_API TcResult tc_set_body_bus(TcEngine* engine, TcBody body, uint32_t bus);

/* From 0, in the open, to 1, behind a light wall: 15 dB down, and 6 dB more for each octave over 500 Hz. It
 * glides, so one ray in each tick is enough. */
TC_API TcResult tc_set_occlusion(TcEngine* engine, TcBody body, float occlusion);

typedef struct TcSoundingBody {
    TcBody body;
    float level; /* rms at the listener over the last 256 frames, in units of full scale */
} TcSoundingBody;

/* Fills `bodies` with the loudest, in order, and gives in `count` how many sound in all. That may be more
 * than `capacity`, and if that is 0, `bodies` may be null. */
TC_API TcResult tc_get_sounding_bodies(TcEngine* engine, TcSoundingBody* bodies, size_t capacity,
                                       size_t* count);

/* ---- Events. Points and directions are in world space. ---- */

/* Give the impulse, the speed, or both. It is safe to report every contact point of every tick. */
typedef struct TcImpact {
    TcBody a, b; /* either may be 0, for something mute, hard and fixed */
    TcVec3 point;
    TcVec3 normal;     /* the way that `a` is pushed; of any length */
    float impulse;     /* N s, along the normal */
    float speed;       /* m/s of approach, before the impact */
    float mass;        /* kg, the pair's reduced mass; default: from the bodies */
    float restitution; /* 0 to 1; it only converts between impulse and speed */
    float time; /* s into the tick; default: a random moment, so that many impacts do not buzz at the tick
                   rate */
} TcImpact;

TC_API TcResult tc_report_impact(TcEngine* engine, const TcImpact* impact);

/* Two bodies that stay in touch: they scrape, roll, and damp each other. Report each pair once in every tick
 * for as long as it moves. A pair last reported with no speeds rests, and stays damped until either body's
 * pose changes. */
typedef struct TcContact {
    TcBody a, b;
    TcVec3 point;
    TcVec3 normal; /* the way that `a` is pushed */
    float load;    /* N: the tick's normal impulse over its length */
    float
        slip_speed; /* m/s of one surface against the other; a solver's creep, 0.03 at 60 Hz, is taken off */
    float roll_speed; /* m/s at which the contact rolls over both; likewise */
} TcContact;

TC_API TcResult tc_report_contact(TcEngine* engine, const TcContact* contact);

/* A bubble of air, just closed off under water. It is heard in tc_render's mix. */
typedef struct TcBubble {
    TcVec3 position;
    float radius; /* 0.0001 to 0.15 m; it rings at 3.287 / radius Hz */
    float depth;  /* m below the surface; default 0.05. A shallow bubble rises in pitch */
    float speed;  /* m/s of its wall as it closes, which sets its loudness; default 0.2 */
    float time;   /* as for an impact */
} TcBubble;

TC_API TcResult tc_report_bubble(TcEngine* engine, const TcBubble* bubble);

/* ---- Sound ---- */

/* Audio thread. Fills `frames` pairs of left and right. The samples do not depend on how they are cut into
 * calls. */
TC_API void tc_render(TcEngine* engine, float* stereo, size_t frames);

/* Audio thread. The last `frames` frames, at most 4096, that tc_render passed over, for one `mono` body: as
 * heard from 1 m in the listener's direction, with no panning and no limiter. Silence for any other handle.
 */
TC_API void tc_read_body(TcEngine* engine, TcBody body, float* mono, size_t frames);

/* Audio thread. The same for a bus that is `apart`, as pairs of left and right. */
TC_API void tc_read_bus(TcEngine* engine, uint32_t bus, float* stereo, size_t frames);

typedef struct TcStatistics {
    uint32_t voices_running; /* 0 once all is at rest */
    uint32_t modes_rendered;
    uint32_t modes_resting;  /* audible, but left out by the budget */
    uint32_t latency_frames; /* from an event to its sound */
    uint64_t blows;          /* found among the impacts; at most one for a pair in a tick */
    uint64_t events_dropped;
    float peak; /* the highest sample so far, before the limiter */
} TcStatistics;

TC_API TcResult tc_get_statistics(TcEngine* engine, TcStatistics* statistics);

typedef struct TcCosts {
    size_t size;
    double render_seconds;   /* spent in tc_render so far, by the wall clock */
    double rendered_seconds; /* of sound that it gave */
    double slowest_seconds;  /* that one tc_render took, since this was last asked */
    size_t bytes;            /* held by the whole library now; 0 from the static one */
    size_t peak_bytes;
} TcCosts;

TC_API TcResult tc_get_costs(TcEngine* engine, TcCosts* costs);

#ifdef __cplusplus
}
#endif

#endif
