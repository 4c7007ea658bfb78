#include "match.h"

#include "game.h"

match_t match;
int ls_weapon;

static const gun_t guns[] = {
    {"rocket", WP_ROCKET_LAUNCHER, 900, 120, 100},
    {"plasma", WP_PLASMAGUN, 2000, 0, 20}, /* Its blast of 20 units is not worth asking for. */
    {"grenade", WP_GRENADE_LAUNCHER, 700, 150, 100},
};

static const char *Setting(const char *name) {
    const char *value = getenv(name);
    if (!value) G_Error("%s is not set", name);
    return value;
}

static const gun_t *FindGun(const char *name) {
    for (size_t i = 0; i < sizeof guns / sizeof *guns; i++)
        if (!strcmp(guns[i].name, name)) return &guns[i];
    G_Error("there is no weapon %s", name);
    return NULL;
}

void ReadMatch(void) {
    match.gun = FindGun(Setting("LS_WEAPON"));
    ls_weapon = match.gun->weapon;
    trap_Cvar_VariableStringBuffer("mapname", match.map, sizeof match.map);
    match.log_path = Setting("LS_LOG");
    match.level_path = Setting("LS_LEVEL");
    const char *calls = Setting("LS_CALLS");
    match.calls_path = *calls ? calls : NULL;
    match.half = atoi(Setting("LS_HALF"));
    match.end_time = atoi(Setting("LS_SECONDS")) * 1000;

    /* run.sh has checked the aim's name, and no word of one contains another. */
    const char *aim = Setting("LS_AIM");
    match.local = strstr(aim, "local");
    match.leadshot = !match.local && !strstr(aim, "stock");
    match.walker = strstr(aim, "walker");
    match.learning = strstr(aim, "learning");
    match.tracks = match.learning || strstr(aim, "history");
    match.model = strstr(aim, "+model");
    match.model_path = match.model ? Setting("LS_MODEL") : NULL;
    match.body = strstr(aim, "+body");
    match.splash = match.gun->blast_radius > 0 && !strstr(aim, "+direct");
    match.turning = strstr(aim, "+turning");
}

bool UsesAim(int client) { return client % 2 == match.half; }
