#include "game.h"

playerState_t *Player(int client) { return &level.clients[client].ps; }

bool Alive(int client) {
    return client >= 0 && client < level.maxclients && g_entities[client].inuse &&
           g_entities[client].health > 0 && level.clients[client].pers.connected == CON_CONNECTED;
}

const char *TrackName(int client) {
    static char names[MAX_CLIENTS][8];
    Com_sprintf(names[client], sizeof names[client], "p%d", client);
    return names[client];
}

void Centre(int client, vec3_t centre) {
    VectorCopy(Player(client)->origin, centre);
    centre[2] += ORIGIN_TO_CENTRE;
}

void Eye(int client, vec3_t eye) {
    VectorMA(Player(client)->origin, FRAME_MS / 1000.0, Player(client)->velocity, eye);
    eye[2] += Player(client)->viewheight;
}

void AimAlong(bot_state_t *bot, const vec3_t direction) {
    vec3_t view;
    VectorCopy(direction, view);
    if (ls_weapon == WP_GRENADE_LAUNCHER) {
        /* Undoes the lift: view = k * direction - (0, 0, lift), with the k > 0 for |view| = 1. */
        float z = direction[2];
        float k = GRENADE_LIFT * z + sqrt(GRENADE_LIFT * GRENADE_LIFT * (z * z - 1) + 1);
        VectorScale(direction, k, view);
        view[2] -= GRENADE_LIFT;
    }
    vectoangles(view, bot->ideal_viewangles);
}
