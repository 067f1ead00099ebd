/* Tetrachord's soft bodies, for a game that has its own rigid bodies. C99. It adds to tetrachord.h, whose
 * units, results, errors, allocator, defaults and rule of growth it shares. Link to both libraries, of one
 * version.
 *
 * Threads: one at a time may use a world, and if the world has an engine, that is the one that makes the
 * engine's other calls; never the audio thread. Calls that take no world may be made on any thread.
 */
#ifndef TETRACHORD_SOFTBODY_H
#define TETRACHORD_SOFTBODY_H

#include "tetrachord.h"

#if defined(_WIN32) && defined(TETRACHORD_SOFTBODY_BUILDING)
#define TC_SOFT_API __declspec(dllexport)
#else
#define TC_SOFT_API TC_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct TcSoftWorld TcSoftWorld;

/* Handles, checked as those of tetrachord.h are. */
typedef uint64_t TcSoftBody;
typedef uint64_t TcCollider;

/* ---- Models. Making one is slow, and belongs on a loading thread. Its scratch memory is malloc's. ---- */

/* It never changes, so threads and worlds may share it. */
typedef struct TcSoftModel TcSoftModel;

/* From the bytes of a .tetc file that was cooked --for soft or --for all. You may then free them. */
TC_SOFT_API TcResult tc_soft_load_model(const void* bytes, size_t size, TcSoftModel** model);

/* It should be closed, but need not be clean. */
typedef struct TcSoftMesh {
    size_t size;
    const TcVec3* vertices; /* 0.1 mm to 10 km across */
    size_t vertex_count;
    const uint32_t* indices; /* three for each triangle, anticlockwise from outside */
    size_t triangle_count;   /* up to 2,000,000 */
    float mass;              /* 1e-9 to 1e12 kg; default 1 */
    float young;             /* 1 to 1e13 Pa; default 1e5, a firm jelly */
    float poisson;           /* up to 0.5; default 0.3 */
    float loss;              /* the loss factor, up to 2; default 0.05 */
    uint32_t cells;          /* about how many cubes of lattice it gets, up to 2000; default 100 */
} TcSoftMesh;

/* With no cook. The vertices keep their numbers. */
TC_SOFT_API TcResult tc_soft_make_model(const TcSoftMesh* mesh, TcSoftModel** model);

/* Bodies that use the model keep it until they go. Null is allowed. */
TC_SOFT_API void tc_soft_release_model(TcSoftModel* model);

/* An asset's triangles are divided until they can show its bending. The arrays last until the model is
 * released. */
typedef struct TcSoftModelInfo {
    size_t size;
    float mass;            /* kg */
    TcVec3 centre_of_mass; /* in the mesh's coordinates, in metres */
    size_t vertex_count;
    size_t triangle_count;
    const uint32_t* indices;
    const float* uvs; /* two for each vertex, with v up; null unless an asset has them */
} TcSoftModelInfo;

TC_SOFT_API TcResult tc_soft_get_model_info(const TcSoftModel* model, TcSoftModelInfo* info);

/* ---- The world ---- */

typedef struct TcSoftSettings {
    size_t size;
    TcEngine* engine;    /* through which it is heard, and which must outlive it; null for silence */
    TcVec3 gravity;      /* up to 1000 m/s^2; default (0, -9.81, 0). Dynamic colliders are taken to feel it */
    int weightless;      /* no gravity at all */
    uint32_t max_bodies; /* default 256; past it, tc_soft_create_body gives TC_FULL */
    uint32_t max_colliders; /* default 1024; likewise */
} TcSoftSettings;

/* `settings` may be null. It gives TC_UNSUPPORTED if the two libraries differ in version. */
TC_SOFT_API TcResult tc_soft_create_world(const TcSoftSettings* settings, TcSoftWorld** world);

/* Its bodies fade out. Null is allowed. Keep this library loaded until the engine too is destroyed. */
TC_SOFT_API void tc_soft_destroy_world(TcSoftWorld* world);

/* Advances by 0.0001 to 1 s, and tells the engine what is to be heard. In each of your ticks: call
 * tc_begin_tick, move the colliders, call this, and apply the colliders' forces throughout your own step.
 *
 * The world's own step is 1/60 s. At any other rate it runs up to one step ahead of you, and what you read is
 * interpolated. It allocates; after TC_OUT_OF_MEMORY, destroy the world. */
TC_SOFT_API TcResult tc_soft_step(TcSoftWorld* world, double seconds);

/* ---- Colliders: your rigid bodies, as the soft ones meet them ---- */

enum {
    TC_PLANE = 0, /* all that lies below its own y = 0 */
    TC_BOX = 1,
    TC_SPHERE = 2,
    TC_CAPSULE = 3, /* along its own y, as is the next */
    TC_CYLINDER = 4
};

enum {
    TC_FIXED = 0,
    TC_KINEMATIC = 1, /* it moves, and nothing can stop it */
    TC_DYNAMIC = 2    /* it gives way, as a uniform solid of its shape; not for a plane */
};

/* Where a body is, and how it moves. */
typedef struct TcMotion {
    TcVec3 position; /* of the centre of mass; within 1e6 m along each axis */
    TcQuat rotation;
    TcVec3 velocity; /* up to 500 m/s */
    TcVec3 spin;     /* up to 5000 rad/s, about the world's axes */
} TcMotion;

typedef struct TcColliderSettings {
    size_t size;
    int shape;    /* TC_PLANE and the rest; lengths are 0.1 mm to 10 km */
    TcVec3 sides; /* of a box, whole */
    float radius;
    float length;   /* of a cylinder, or of a capsule from tip to tip */
    int type;       /* TC_FIXED and the rest */
    float mass;     /* kg, if it is dynamic */
    float friction; /* up to 10; default 0.5. A contact takes the geometric mean of its two sides' */
    TcMotion motion;
    TcBody sound; /* the engine's body that rings when a soft one strikes this; 0 for none */
} TcColliderSettings;

/* Give also whatever a dynamic collider rests on, or it will seem to fall away under a soft body. */
TC_SOFT_API TcResult tc_soft_create_collider(TcSoftWorld* world, const TcColliderSettings* settings,
                                             TcCollider* collider);

TC_SOFT_API TcResult tc_soft_destroy_collider(TcSoftWorld* world, TcCollider collider);

/* As it is at the start of your tick. It holds until you give another. A fixed collider has no velocity or
 * spin. */
TC_SOFT_API TcResult tc_soft_move_collider(TcSoftWorld* world, TcCollider collider, const TcMotion* motion);

/* What the soft bodies put on a collider of any type, as a mean over the last tc_soft_step: a force in N
 * through its position, and a torque in N m. Either pointer may be null. */
TC_SOFT_API TcResult tc_soft_get_force(TcSoftWorld* world, TcCollider collider, TcVec3* force,
                                       TcVec3* torque);

/* ---- Bodies ---- */

typedef struct TcSoftBodySettings {
    size_t size;
    const TcSoftModel* model;
    TcMotion motion;
    float stiffness; /* a factor on the model's own, 1e-6 to 1e6; default 1 */
    float damping;   /* likewise, up to 1e6 */
    float pressure;  /* Pa above the air's, within 1e8: in its cavities, or else throughout. Inflating takes
                        some  milliseconds */
    float friction;  /* up to 10; default: the asset's, or 0.5 */
    int silent;      /* otherwise it takes two of the engine's max_bodies */
    int mono;        /* as in TcBodySettings */
} TcSoftBodySettings;

TC_SOFT_API TcResult tc_soft_create_body(TcSoftWorld* world, const TcSoftBodySettings* settings,
                                         TcSoftBody* body);

TC_SOFT_API TcResult tc_soft_destroy_body(TcSoftWorld* world, TcSoftBody body);

/* Puts the body somewhere as it is, meeting nothing on the way. */
TC_SOFT_API TcResult tc_soft_place_body(TcSoftWorld* world, TcSoftBody body, const TcMotion* motion);

/* As in TcSoftBodySettings, but with no defaults. The sound follows. */
TC_SOFT_API TcResult tc_soft_set_parameters(TcSoftWorld* world, TcSoftBody body, float stiffness,
                                            float damping, float pressure);

/* Strikes the body, audibly, with so many N s at a point of the world. */
TC_SOFT_API TcResult tc_soft_apply_impulse(TcSoftWorld* world, TcSoftBody body, TcVec3 impulse, TcVec3 point);

/* The model's vertices in the world, and their unit normals. Either array may be null, and each has room for
 * `count`, which must be the model's vertex_count. */
TC_SOFT_API TcResult tc_soft_read_vertices(TcSoftWorld* world, TcSoftBody body, TcVec3* positions,
                                           TcVec3* normals, size_t count);

typedef struct TcSoftBodyState {
    size_t size;
    TcMotion motion; /* of the rigid body that fits it best */
    float volume;    /* m^3 */
    int asleep;      /* its vertices then stay as they are */
    TcBody sound;    /* for tc_set_controls, tc_set_body_bus, tc_set_occlusion and tc_read_body; 0 if it is
                        silent */
} TcSoftBodyState;

TC_SOFT_API TcResult tc_soft_get_body_state(TcSoftWorld* world, TcSoftBody body, TcSoftBodyState* state);

typedef struct TcSoftImpact {
    TcSoftBody body;
    TcSoftBody other; /* one of these two is 0 */
    TcCollider collider;
    TcVec3 point;
    float impulse; /* N s along the normal, foretold as the impact begins */
    float speed;   /* m/s of approach */
    float time;    /* s from the start of your tick; it may lie up to 1/60 s beyond its end */
} TcSoftImpact;

/* Fills `impacts` with the last tc_soft_step's, in order of time, and gives in `count` how many there were.
 * That may be more than `capacity`, and if that is 0, `impacts` may be null. */
TC_SOFT_API TcResult tc_soft_get_impacts(TcSoftWorld* world, TcSoftImpact* impacts, size_t capacity,
                                         size_t* count);

#ifdef __cplusplus
}
#endif

#endif
