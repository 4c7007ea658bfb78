/* The hooks that follow each missile from its launch, and credit it with the damage it does. */
#include "aims.h"
#include "log.h"

static shot_t shots[MAX_GENTITIES];
static shot_t *running; /* The one whose missile the game is stepping now. */

static void Launch(const gentity_t *missile, shot_t *shot) {
    const aimer_t *aimer = &aimers[missile->r.ownerNum];
    vec3_t target;

    *shot = (shot_t){
        .flying = true,
        .time = level.time,
        .expiry = missile->nextthink,
        .owner = missile->r.ownerNum,
        .enemy = -1,
    };
    if (aimer->time != level.previousTime) return;
    shot->enemy = aimer->enemy;
    shot->enemy_airborne = aimer->enemy_airborne;
    shot->answer = aimer->answer;
    VectorCopy(missile->s.pos.trBase, shot->launch_position);
    VectorCopy(missile->s.pos.trDelta, shot->launch_velocity);
    Centre(shot->enemy, target);
    shot->range = Distance(target, shot->launch_position);
    ReportToLeadshot(shot);
}

static void Follow(gentity_t *missile, void (*step)(gentity_t *)) {
    shot_t *shot = &shots[missile->s.number];

    /* The game reuses entities, so another expiry means another missile. */
    if (!shot->flying || shot->expiry != missile->nextthink) Launch(missile, shot);
    running = shot;
    step(missile);
    running = NULL;
    if (missile->inuse && missile->s.eType == ET_MISSILE) return;

    shot->flying = false;
    if (shot->enemy < 0) return;
    ReportToLeadshot(shot);
    LogShot(shot);
}

void LS_RunMissile(gentity_t *missile) { Follow(missile, G_RunMissile); }

/* A fuse ends in a think. */
void LS_RunThink(gentity_t *entity) {
    if (entity->s.eType == ET_MISSILE) Follow(entity, G_RunThink);
    else G_RunThink(entity);
}

void LS_Damage(const gentity_t *victim, int damage, int flags) {
    if (!running || !victim->client || victim->health <= 0) return;
    /* The game goes on to halve what players do to themselves. */
    if (victim->s.number == running->owner) running->self_damage += damage / 2;
    if (victim->s.number != running->enemy) return;
    running->damage += damage;
    if (!(flags & DAMAGE_RADIUS)) running->direct = true;
}
