/* OpenArena as the glue sees it: its headers, its constants and its players. */
#pragma once

#include <stdbool.h>

/* These have no include guards, and need this order. */
#include <game/g_local.h>
#include <botlib/botlib.h>
#include <botlib/be_aas.h>
#include <botlib/be_ea.h>
#include <botlib/be_ai_char.h>
#include <botlib/be_ai_goal.h>
#include <botlib/be_ai_move.h>
#include <game/ai_main.h>

#include "hooks.h"

/* Lengths are in the game's units, and times in seconds unless named otherwise. */
#define FRAME_MS 50
#define MISSILE_LAG 0.025 /* How far a missile is, on average, behind the players that it meets. */
#define GRAVITY 800
#define STEP_HEIGHT 18
#define HALF_WIDTH 15
#define HEIGHT 56
#define CROUCHED_HEIGHT 40
#define CROUCHED_BELOW 20  /* The box's top is 32 above the origin, or 16 when crouched. */
#define ORIGIN_TO_CENTRE 4 /* Upwards, to the middle of the standing box. */
#define MUZZLE 14          /* From the eye. */
#define GRENADE_LIFT 0.2   /* The launcher adds this to the view's z, and normalises it. */
#define GRENADE_FUSE 2.5
#define GRENADE_BOUNCE_KEEPS 0.65 /* Of its speed. */
#define GRENADE_BOUNCES 8         /* How many to ask for. The game sets no limit. */

playerState_t *Player(int client);

/* False too for a number that is no player's. */
bool Alive(int client);

/* A name for the player's track, which stays valid. */
const char *TrackName(int client);

/* The middle of the standing box, so that a crouch does not look like a fall. */
void Centre(int client, vec3_t centre);

/* Where the eye will be when the bot fires, after this frame's move. */
void Eye(int client, vec3_t eye);

/* Turns the bot so that its missile leaves along this unit vector. */
void AimAlong(bot_state_t *bot, const vec3_t direction);
