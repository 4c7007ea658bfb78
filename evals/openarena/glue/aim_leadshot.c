/* Aiming with leadshot. Once a frame, the game says where the players are and what became of its
 * shots, asks for an aim for each gun that is ready, and turns those guns to the answers.
 * The README has the facts of the game that the numbers come from. */
#include "aims.h"
#include "engine.h"
#include "log.h"
#include "match.h"

static ls_tick_t tick; /* Gathers the fired shots between frames. */
static ls_reply_t reply;

void StartLeadshot(void) {
    if (match.calls_path && !LS_RecordCalls(match.calls_path))
        G_Error("cannot write %s", match.calls_path);
    if (!LS_Start(match.level_path, match.model_path, &reply)) G_Error("%s", reply.error);
    tick.level = match.map;
}

/* A track is one unbroken run of motion, so a death or a teleport ends it. */
static void ForgetIfBroken(int client) {
    static struct { bool alive; int teleport_bit; } last[MAX_CLIENTS];
    int teleport_bit = Player(client)->eFlags & EF_TELEPORT_BIT;
    if (last[client].alive && (!Alive(client) || teleport_bit != last[client].teleport_bit))
        tick.forget[tick.num_forget++] = TrackName(client);
    last[client].alive = Alive(client);
    last[client].teleport_bit = teleport_bit;
}

static void Observe(int client, const bot_state_t *bot) {
    ls_observation_t *seen = &tick.observations[tick.num_observations++];
    *seen = (ls_observation_t){.track = TrackName(client), .time = level.time / 1000.0};
    Centre(client, seen->position);
    seen->has_velocity = match.body;
    VectorCopy(Player(client)->velocity, seen->velocity);
    if (!match.learning) return;
    seen->learn_as = "bots"; /* They share one mind, so what is learnt of one serves for all. */
    seen->has_enemy_position = bot && Alive(bot->enemy);
    if (seen->has_enemy_position) Centre(bot->enemy, seen->enemy_position);
}

static void DescribeTarget(ls_request_t *request, int enemy) {
    bool crouched = g_entities[enemy].r.maxs[2] < CROUCHED_BELOW;
    request->target.radius = HALF_WIDTH;
    request->target.hitbox.center[2] = crouched ? (CROUCHED_HEIGHT - HEIGHT) / 2 : 0;
    VectorSet(request->target.hitbox.half_extents, HALF_WIDTH, HALF_WIDTH,
              (crouched ? CROUCHED_HEIGHT : HEIGHT) / 2);
    if (match.tracks) {
        request->target.track = TrackName(enemy);
        request->target.model = match.model ? match.map : NULL;
    } else {
        Centre(enemy, request->target.position);
        VectorCopy(Player(enemy)->velocity, request->target.velocity);
    }
    if (match.walker || match.body) {
        request->target.walker.gravity[2] = -GRAVITY;
        request->target.walker.step_height = STEP_HEIGHT;
        request->target.walker.height = HEIGHT;
    }
}

static void DescribeGun(ls_request_t *request, const aimer_t *aimer) {
    Eye(aimer->client, request->shooter.position);
    request->shooter.barrel_length = MUZZLE;
    request->shooter.delay = MISSILE_LAG;
    request->projectile.speed = match.gun->speed;
    if (match.splash) {
        request->projectile.splash.radius = match.gun->blast_radius;
        request->projectile.splash.prefer_surface =
            ls_weapon == WP_ROCKET_LAUNCHER && !match.tracks && !aimer->enemy_airborne;
    }
    if (ls_weapon != WP_GRENADE_LAUNCHER) return;
    request->shooter.position[2] -= MUZZLE * GRENADE_LIFT; /* The muzzle is along the view. */
    request->projectile.gravity[2] = -GRAVITY;
    if (match.splash) {
        request->projectile.bounce.count = GRENADE_BOUNCES;
        request->projectile.bounce.restitution = GRENADE_BOUNCE_KEEPS;
        request->projectile.bounce.slide = GRENADE_BOUNCE_KEEPS;
        request->projectile.fuse = GRENADE_FUSE;
    } else {
        request->projectile.lifetime = GRENADE_FUSE;
    }
}

void AimWithLeadshot(bot_state_t **bots, aimer_t **ready, int count) {
    /* 1. Build the tick. Tracks need every frame, even one in which no gun is ready. */
    for (int client = 0; match.tracks && client < level.maxclients; client++) {
        ForgetIfBroken(client);
        if (Alive(client)) Observe(client, bots[client]);
    }
    for (int i = 0; i < count; i++) {
        ls_request_t *request = &tick.requests[tick.num_requests++];
        DescribeTarget(request, ready[i]->enemy);
        DescribeGun(request, ready[i]);
    }

    /* 2. Call leadshot. A game with players would keep its own aim on a failure, and go on. */
    double began = Milliseconds();
    if (!LS_TickWorld(&tick, &reply)) G_Error("%s", reply.error);
    LogCall(count, Milliseconds() - began, reply.error);
    memset(&tick, 0, sizeof tick);

    /* 3. Fire the answers. With any outcome but HIT, the bot's own aim stands. */
    for (int i = 0; i < count; i++) {
        ready[i]->answer = reply.answers[i];
        if (reply.answers[i].hit) AimAlong(bots[ready[i]->client], reply.answers[i].direction);
    }
}

void ReportToLeadshot(const shot_t *shot) {
    if (!match.learning || !shot->answer.hit || tick.num_fired == LS_MAX_FIRED) return;
    ls_fired_t *fired = &tick.fired[tick.num_fired++];
    fired->track = TrackName(shot->enemy);
    /* It is first seen a frame after its aim. */
    fired->time = (shot->time - FRAME_MS) / 1000.0 + MISSILE_LAG;
    VectorCopy(shot->launch_position, fired->launch_position);
    VectorCopy(shot->launch_velocity, fired->launch_velocity);
    if (ls_weapon == WP_GRENADE_LAUNCHER) {
        VectorCopy(shot->answer.impact_point, fired->impact_point);
        fired->flight_time = shot->answer.flight_time;
    }
    fired->hit_probability = shot->answer.hit_probability;
    fired->has_hit = !shot->flying;
    fired->hit = match.splash ? shot->damage > 0 : shot->direct;
}
