/* Soft bodies as middleware: drops a rubber ball on the host's floor, prints its height and the force on the
 * floor, and writes three seconds of raw stereo floats at 48 kHz.
 *
 *     bounce bounce.raw && ffplay -f f32le -ar 48000 -ac 2 bounce.raw
 */
#include <math.h>
#include <stdio.h>
#include <tetrachord_softbody.h>

#define RINGS 12
#define SEGMENTS 24
#define VERTICES ((RINGS + 1) * SEGMENTS)
#define TICKS 180

static TcVec3 vertices[VERTICES];
static uint32_t indices[6 * RINGS * SEGMENTS];
static float sound[TICKS][2 * 800];

/* Stands for the game's own mesh. */
static TcSoftMesh make_globe(float radius) {
    for (uint32_t i = 0; i < VERTICES; ++i) {
        const uint32_t ring = i / SEGMENTS;
        const uint32_t next = ring * SEGMENTS + (i + 1) % SEGMENTS;
        const float down = 3.14159265F * (float)ring / RINGS;
        const float around = 6.2831853F * (float)(i % SEGMENTS) / SEGMENTS;
        const float across = radius * sinf(down);
        vertices[i] = (TcVec3){across * cosf(around), radius * cosf(down), across * sinf(around)};
        const uint32_t quad[6] = {i, next, i + SEGMENTS, next, next + SEGMENTS, i + SEGMENTS};
        for (uint32_t k = 0; k < 6 && ring < RINGS; ++k) indices[6 * i + k] = quad[k];
    }
    return (TcSoftMesh){
        sizeof(TcSoftMesh), vertices,     VERTICES, indices, sizeof indices / sizeof *indices / 3,
        .mass = 0.9F,       .young = 1e6F};
}

int main(int argc, char** argv) {
    if (argc != 2) return fputs("usage: bounce OUT.raw\n", stderr), 2;
    const TcSoftMesh mesh = make_globe(0.06F);
    const TcColliderSettings plane = {.size = sizeof plane, .shape = TC_PLANE};
    TcSoftSettings settings = {.size = sizeof settings};
    TcSoftModel* model = NULL;
    TcSoftWorld* world = NULL;
    TcCollider ground = 0;
    TcSoftBody ball = 0;
    int failed = tc_create(&(TcSettings){.offline = 1}, &settings.engine) ||
                 tc_set_listener(settings.engine, (TcVec3){0, 0.5F, 1}, (TcQuat){0, 0, 0, 1}) ||
                 tc_soft_make_model(&mesh, &model) || tc_soft_create_world(&settings, &world) ||
                 tc_soft_create_collider(world, &plane, &ground);
    const TcSoftBodySettings drop = {.size = sizeof drop, .model = model, .motion.position = {0, 1, 0}};
    failed = failed || tc_soft_create_body(world, &drop, &ball);

    for (int tick = 0; tick < TICKS && !failed; ++tick) {
        TcVec3 force = {0, 0, 0};
        failed = tc_begin_tick(settings.engine, 1.0 / 60) || tc_soft_step(world, 1.0 / 60) ||
                 tc_soft_read_vertices(world, ball, vertices, NULL, VERTICES) ||
                 tc_soft_get_force(world, ground, &force, NULL);
        float lowest = vertices[0].y;
        for (int i = 1; i < VERTICES; ++i) lowest = fminf(lowest, vertices[i].y);
        printf("%.3f m up, %.1f N on the floor\n", lowest, 0 - force.y);
        tc_render(settings.engine, sound[tick], 800); /* a game does this on its audio thread */
    }
    if (failed) return fprintf(stderr, "bounce: %s\n", tc_last_error()), 1;
    tc_soft_destroy_world(world);
    tc_soft_release_model(model);
    tc_destroy(settings.engine);

    FILE* out = fopen(argv[1], "wb");
    if (!out || fwrite(sound, sizeof sound, 1, out) != 1 || fclose(out)) return perror(argv[1]), 1;
    return 0;
}
