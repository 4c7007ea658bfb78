/* What this match plays, from the variables that run.sh sets. The README describes the aims. */
#pragma once

#include <stdbool.h>

typedef struct {
    const char *name;
    int weapon;
    float speed, blast_radius, damage;
} gun_t;

typedef struct {
    const gun_t *gun;
    char map[64];
    const char *log_path, *level_path;
    const char *model_path, *calls_path; /* Each may be NULL. */
    int half;     /* The parity of the clients that use the aim. */
    int end_time; /* In milliseconds of game time. */

    bool local, leadshot; /* With neither, both halves have the stock aim. */
    bool walker, tracks, learning, model, body, splash; /* What leadshot is told. */
    bool turning;                                       /* Views turn, and do not snap. */
} match_t;

extern match_t match;

/* Fills in `match`, or ends the game with an error. */
void ReadMatch(void);

bool UsesAim(int client);
