/* The hooks that run a frame: they arm the bots, and hand half of them to the match's aim. */
#include "aims.h"
#include "log.h"
#include "match.h"

aimer_t aimers[MAX_CLIENTS];

static bool SeesEnemy(int client) { return aimers[client].time == level.time; }

static void Arm(int client) {
    Player(client)->stats[STAT_WEAPONS] = 1 << ls_weapon;
    Player(client)->ammo[ls_weapon] = 100;
    Player(client)->weapon = ls_weapon;
}

/* A view that snaps needs an aim only in a frame in which the gun can fire. */
static bool NeedsAim(int client) {
    return UsesAim(client) && (match.turning || Player(client)->weaponTime <= FRAME_MS);
}

void LS_EnemySeen(const bot_state_t *bot) {
    if (!Alive(bot->enemy) || !Alive(bot->client)) return;
    aimers[bot->client] = (aimer_t){
        .client = bot->client,
        .enemy = bot->enemy,
        .time = level.time,
        .enemy_airborne = Player(bot->enemy)->groundEntityNum == ENTITYNUM_NONE,
        .answer.outcome = "NONE",
    };
}

void LS_Frame(bot_state_t **bots) {
    aimer_t *ready[MAX_CLIENTS] = {0};
    int count = 0;

    if (!match.gun) {
        ReadMatch();
        OpenLog(match.log_path);
        if (match.leadshot) StartLeadshot();
    }
    if (level.time > match.end_time) {
        LogEnd();
        trap_SendConsoleCommand(EXEC_APPEND, "quit\n");
    }
    for (int client = 0; client < level.maxclients; client++) {
        if (!Alive(client)) continue;
        Arm(client);
        if (SeesEnemy(client) && NeedsAim(client)) ready[count++] = &aimers[client];
    }

    if (match.leadshot) AimWithLeadshot(bots, ready, count);
    for (int i = 0; match.local && i < count; i++) AimLocally(bots[ready[i]->client], ready[i]);

    for (int client = 0; match.turning && client < level.maxclients; client++)
        if (Alive(client) && SeesEnemy(client)) LogTurn(&aimers[client], bots[client]);
}

/* Both halves snap, so that a match measures aims and not how fast bots turn. */
void LS_SnapView(bot_state_t *bot) {
    if (match.turning || !SeesEnemy(bot->client)) return;
    VectorCopy(bot->ideal_viewangles, bot->viewangles);
    bot->viewangles[PITCH] = AngleNormalize180(bot->viewangles[PITCH]);
    VectorClear(bot->viewanglespeed);
}
