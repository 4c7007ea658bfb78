/* The aim to beat: no service, and the game's own traces. */
#include "aims.h"
#include "match.h"

#define PASSES 5 /* Of the fixed-point iteration on the flight time. */
#define CENTRE_TO_FEET 27 /* One unit short of the floor, so that a trace there is clear. */
#define LONGEST_LOB 1.3 /* Seconds. Beyond this the iteration is running away. */

/* Sweeps the enemy's box along its velocity, and then down: by its fall if it is in the air.
 * Gives its centre after that time, and returns whether the second sweep met something. */
static bool Predict(const aimer_t *aimer, float time, vec3_t centre) {
    const int walls = CONTENTS_SOLID | CONTENTS_PLAYERCLIP;
    const entityShared_t *box = &g_entities[aimer->enemy].r;
    const playerState_t *enemy = Player(aimer->enemy);
    vec3_t from, to;
    trace_t trace;

    VectorCopy(enemy->origin, from);
    from[2] += STEP_HEIGHT;
    VectorMA(from, time, enemy->velocity, to);
    to[2] = from[2];
    trap_Trace(&trace, from, box->mins, box->maxs, to, aimer->enemy, walls);

    float arc = enemy->velocity[2] * time - GRAVITY * time * time / 2;
    VectorCopy(trace.endpos, from);
    VectorCopy(trace.endpos, to);
    to[2] = enemy->origin[2] + (aimer->enemy_airborne ? arc : -STEP_HEIGHT);
    trap_Trace(&trace, from, box->mins, box->maxs, to, aimer->enemy, walls);

    VectorCopy(trace.endpos, centre);
    centre[2] += ORIGIN_TO_CENTRE;
    return trace.fraction < 1;
}

/* A rocket at the feet does damage even if it misses. */
static void LowerToFeetIfSeen(int client, const vec3_t eye, vec3_t point) {
    trace_t trace;
    point[2] -= CENTRE_TO_FEET;
    trap_Trace(&trace, eye, NULL, NULL, point, client, MASK_SOLID);
    if (trace.fraction < 1) point[2] += CENTRE_TO_FEET;
}

void AimLocally(bot_state_t *bot, aimer_t *aimer) {
    ls_answer_t *answer = &aimer->answer;
    bool lobbed = ls_weapon == WP_GRENADE_LAUNCHER;
    float flight = 0;
    vec3_t eye, point;

    Eye(aimer->client, eye);
    for (int pass = 0; pass < PASSES; pass++) {
        bool landed = Predict(aimer, fmax(flight + MISSILE_LAG, 0), point);
        if (ls_weapon == WP_ROCKET_LAUNCHER && landed && eye[2] > point[2])
            LowerToFeetIfSeen(aimer->client, eye, point);
        if (lobbed) point[2] += GRAVITY * flight * flight / 2;
        VectorSubtract(point, eye, answer->direction);
        flight = (VectorNormalize(answer->direction) - MUZZLE) / match.gun->speed;
    }
    answer->flight_time = flight;
    answer->hit = !lobbed || flight < LONGEST_LOB;
    Q_strncpyz(answer->outcome, answer->hit ? "HIT" : "UNREACHABLE", sizeof answer->outcome);
    if (answer->hit) AimAlong(bot, answer->direction);
}
