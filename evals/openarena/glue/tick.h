/* One tick of a leadshot world as plain C.
 * Names follow proto/leadshot/v1/aim.proto, where their meanings are. Zero means unset.
 * Nothing here knows the game. */
#pragma once

#include <stdbool.h>

#define LS_MAX_TRACKS 64
#define LS_MAX_FIRED 256

typedef struct {
    const char *track, *learn_as;
    double time;
    bool has_velocity, has_enemy_position;
    float position[3], velocity[3], enemy_position[3];
} ls_observation_t;

typedef struct {
    const char *track;
    double time;
    float launch_position[3], launch_velocity[3];
    float impact_point[3], flight_time; /* For a shot that does not fly straight. */
    float hit_probability;
    bool has_hit, hit;
} ls_fired_t;

/* Up is +z throughout. */
typedef struct {
    struct {
        float position[3], barrel_length, delay;
    } shooter;
    struct {
        const char *track, *model; /* With a track, position and velocity are not sent. */
        float position[3], velocity[3], radius;
        struct { float center[3], half_extents[3]; } hitbox;
        struct { float gravity[3], step_height, height; } walker; /* Sent if it has a height. */
    } target;
    struct {
        float speed, gravity[3], lifetime, fuse;
        struct { float radius; bool prefer_surface; } splash;
        struct { int count; float restitution, slide; } bounce;
    } projectile;
} ls_request_t;

typedef struct {
    const char *level; /* It lasts, so the first tick is enough. */
    int num_fired, num_forget, num_observations, num_requests;
    ls_fired_t fired[LS_MAX_FIRED];
    const char *forget[LS_MAX_TRACKS];
    ls_observation_t observations[LS_MAX_TRACKS];
    ls_request_t requests[LS_MAX_TRACKS];
} ls_tick_t;

typedef struct {
    char outcome[24]; /* Without "OUTCOME_". "ERROR" if the request was refused. */
    bool hit;         /* The outcome is HIT, so the shot is worth firing. */
    float direction[3], impact_point[3], flight_time, hit_probability, damage;
    int num_contacts;
} ls_answer_t;

typedef struct {
    ls_answer_t answers[LS_MAX_TRACKS]; /* In the order of the requests. */
    char error[512];                    /* The first thing that was refused, or empty. */
} ls_reply_t;
