#include "log.h"

#include <stdio.h>
#include <time.h>

#include "match.h"

static FILE *file;

void OpenLog(const char *path) {
    file = fopen(path, "w");
    if (!file) G_Error("cannot write %s", path);
}

void LogShot(const shot_t *shot) {
    const ls_answer_t *answer = &shot->answer;
    fprintf(file, "S %s %d %d %d %d %d %.0f %d %d %d %.3f %.1f %d %.3f %d\n", answer->outcome,
            shot->time, shot->owner, shot->enemy, UsesAim(shot->owner), shot->enemy_airborne,
            shot->range, shot->direct, shot->damage, shot->self_damage, answer->hit_probability,
            answer->damage * match.gun->damage, answer->num_contacts, answer->flight_time,
            level.time - shot->time + FRAME_MS);
}

void LogCall(int requests, double milliseconds, const char *error) {
    if (requests) fprintf(file, "T %d %.3f\n", requests, milliseconds);
    if (*error) fprintf(file, "E %s\n", error);
}

static float DegreesBetween(const vec3_t a, const vec3_t b) {
    vec3_t cross;
    CrossProduct(a, b, cross);
    return atan2(VectorLength(cross), DotProduct(a, b)) * 180 / M_PI;
}

void LogTurn(const aimer_t *aimer, const bot_state_t *bot) {
    static struct { int time, enemy; vec3_t view; } last[MAX_CLIENTS];
    int client = aimer->client;
    vec3_t view;

    AngleVectors(bot->ideal_viewangles, view, NULL, NULL);
    if (last[client].time == level.time - FRAME_MS && last[client].enemy == aimer->enemy)
        fprintf(file, "J %d %.2f\n", UsesAim(client), DegreesBetween(view, last[client].view));
    last[client].time = level.time;
    last[client].enemy = aimer->enemy;
    VectorCopy(view, last[client].view);
}

void LogEnd(void) {
    fprintf(file, "END\n");
    fflush(file);
}

double Milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}
