/* The aims, and what they are told of bots and shots. */
#pragma once

#include "game.h"
#include "tick.h"

_Static_assert(MAX_CLIENTS <= LS_MAX_TRACKS, "a tick must have room for every player");

/* A bot, as of the last frame in which it aimed at an enemy in sight. */
typedef struct {
    int client, enemy, time;
    bool enemy_airborne;
    ls_answer_t answer; /* Its outcome is "NONE" if no aim was asked. */
} aimer_t;

/* A missile, and what it has done so far. */
typedef struct {
    bool flying, enemy_airborne, direct;
    int time, expiry, owner;
    int enemy; /* -1 if none was in sight: such a shot is not counted. */
    int damage, self_damage;
    float range;
    vec3_t launch_position, launch_velocity;
    ls_answer_t answer;
} shot_t;

extern aimer_t aimers[MAX_CLIENTS];

/* Gives leadshot the match's level and model, before the first frame's aim. */
void StartLeadshot(void);

/* Each fills in an aimer's answer, and aims its bot if that is a hit. */
void AimWithLeadshot(bot_state_t **bots, aimer_t **ready, int count);
void AimLocally(bot_state_t *bot, aimer_t *aimer);

/* Adds a shot to the next tick. Call it at the launch, and again at the end to tell of a hit. */
void ReportToLeadshot(const shot_t *shot);
