/* LS_TickWorld as a JSON call to the server on loopback port $LS_PORT.
 * If $LS_CALLS names a file, each request and its response go there as a line. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "../transport.h"
#include "http.h"
#include "json.h"

#define TICK_WORLD_PATH "/leadshot.v1.AimService/TickWorld"

static json_writer_t json;

static const char *Boolean(bool value) { return value ? "true" : "false"; }

static void PutNumberIfSet(const char *key, float value) {
    if (value != 0) JsonPut(&json, "\"%s\":%g,", key, value);
}

static void PutVectorIfSet(const char *key, const float vector[3]) {
    if (vector[0] != 0 || vector[1] != 0 || vector[2] != 0) JsonPutVector(&json, key, vector);
}

static void PutFired(const ls_fired_t *fired) {
    JsonPut(&json, "{\"track\":\"%s\",\"time\":%.3f,", fired->track, fired->time);
    JsonPutVector(&json, "launch_position", fired->launch_position);
    JsonPutVector(&json, "launch_velocity", fired->launch_velocity);
    if (fired->flight_time > 0) {
        JsonPutVector(&json, "impact_point", fired->impact_point);
        JsonPut(&json, "\"flight_time\":%.3f,", fired->flight_time);
    }
    if (fired->has_hit) JsonPut(&json, "\"hit\":%s,", Boolean(fired->hit));
    if (fired->hit_probability > 0)
        JsonPut(&json, "\"hit_probability\":%.4f,", fired->hit_probability);
    JsonClose(&json, "},");
}

static void PutObservation(const ls_observation_t *seen) {
    JsonPut(&json, "{\"track\":\"%s\",\"time\":%.3f,", seen->track, seen->time);
    JsonPutVector(&json, "position", seen->position);
    if (seen->has_velocity) JsonPutVector(&json, "velocity", seen->velocity);
    if (seen->learn_as) JsonPut(&json, "\"learn_as\":\"%s\",", seen->learn_as);
    if (seen->has_enemy_position) JsonPutVector(&json, "enemy_position", seen->enemy_position);
    JsonClose(&json, "},");
}

static void PutWalkerIfSet(const ls_request_t *request) {
    if (request->target.walker.height == 0) return;
    JsonPut(&json, "\"walker\":{\"up\":{\"z\":1},");
    PutVectorIfSet("gravity", request->target.walker.gravity);
    PutNumberIfSet("step_height", request->target.walker.step_height);
    PutNumberIfSet("height", request->target.walker.height);
    JsonClose(&json, "},");
}

static void PutTarget(const ls_request_t *request) {
    JsonPut(&json, "\"target\":{");
    PutNumberIfSet("radius", request->target.radius);
    if (request->target.track) {
        JsonPut(&json, "\"history\":{\"up\":{\"z\":1},\"track\":\"%s\",", request->target.track);
        if (request->target.model) JsonPut(&json, "\"model\":\"%s\",", request->target.model);
        PutWalkerIfSet(request);
        JsonClose(&json, "},");
    } else {
        JsonPutVector(&json, "position", request->target.position);
        JsonPutVector(&json, "velocity", request->target.velocity);
        PutWalkerIfSet(request);
    }
    JsonPut(&json, "\"hitboxes\":[{\"cuboid\":{");
    JsonPutVector(&json, "center", request->target.hitbox.center);
    JsonPutVector(&json, "half_extents", request->target.hitbox.half_extents);
    JsonClose(&json, "}}]},");
}

static void PutProjectile(const ls_request_t *request) {
    JsonPut(&json, "\"projectile\":{");
    PutNumberIfSet("speed", request->projectile.speed);
    PutVectorIfSet("gravity", request->projectile.gravity);
    PutNumberIfSet("lifetime", request->projectile.lifetime);
    PutNumberIfSet("fuse", request->projectile.fuse);
    if (request->projectile.splash.radius > 0)
        JsonPut(&json, "\"splash\":{\"radius\":%g,\"prefer_surface\":%s},",
                request->projectile.splash.radius,
                Boolean(request->projectile.splash.prefer_surface));
    if (request->projectile.bounce.count > 0)
        JsonPut(&json, "\"bounce\":{\"count\":%d,\"restitution\":%g,\"slide\":%g},",
                request->projectile.bounce.count, request->projectile.bounce.restitution,
                request->projectile.bounce.slide);
    JsonClose(&json, "},");
}

static void PutRequest(const ls_request_t *request) {
    JsonPut(&json, "{\"shooter\":{");
    JsonPutVector(&json, "position", request->shooter.position);
    PutNumberIfSet("delay", request->shooter.delay);
    PutNumberIfSet("barrel_length", request->shooter.barrel_length);
    JsonClose(&json, "},");
    PutTarget(request);
    PutProjectile(request);
    JsonClose(&json, "},");
}

static void PutCall(const char *world, int sequence, const ls_tick_t *tick) {
    json.length = 0;
    json.overflowed = false;
    JsonPut(&json, "{\"world\":\"%s\",\"sequence\":%d,\"open\":%s,\"tick\":{", world, sequence,
            Boolean(sequence == 0));
    if (tick->level) JsonPut(&json, "\"surroundings\":{\"level\":\"%s\"},", tick->level);
    JsonPut(&json, "\"fired\":[");
    for (int i = 0; i < tick->num_fired; i++) PutFired(&tick->fired[i]);
    JsonClose(&json, "],\"forget\":[");
    for (int i = 0; i < tick->num_forget; i++) JsonPut(&json, "\"%s\",", tick->forget[i]);
    JsonClose(&json, "],\"observations\":[");
    for (int i = 0; i < tick->num_observations; i++) PutObservation(&tick->observations[i]);
    JsonClose(&json, "],\"requests\":[");
    for (int i = 0; i < tick->num_requests; i++) PutRequest(&tick->requests[i]);
    JsonClose(&json, "]}}");
}

static void KeepFirstError(ls_reply_t *reply, const char *value) {
    if (value && !*reply->error)
        snprintf(reply->error, sizeof reply->error, "%.*s", JsonLength(value), value);
}

/* Returns false if the result is an error. */
static bool ReadAnswer(const char *result, ls_answer_t *answer) {
    const char *response = JsonGet(result, "response");
    const char *outcome = JsonGet(response, "outcome"), *shot = JsonGet(response, "shot");
    *answer = (ls_answer_t){.outcome = "ERROR"};
    if (!outcome || sscanf(outcome, "\"OUTCOME_%23[A-Z_]", answer->outcome) != 1) return false;
    answer->hit = !strcmp(answer->outcome, "HIT");
    JsonVector(shot, "direction", answer->direction);
    JsonVector(shot, "impactPoint", answer->impact_point);
    answer->flight_time = JsonNumber(shot, "flightTime");
    answer->hit_probability = JsonNumber(shot, "hitProbability");
    answer->damage = JsonNumber(shot, "damage");
    for (const char *at = JsonFirst(JsonGet(shot, "contacts")); at; at = JsonNext(at))
        answer->num_contacts++;
    return true;
}

static bool Fail(ls_reply_t *reply, const char *cause) {
    snprintf(reply->error, sizeof reply->error, "%s", cause);
    return false;
}

static bool ReadReply(const char *body, int count, ls_reply_t *reply) {
    const char *tick = JsonGet(body, "tick"), *result = JsonFirst(JsonGet(tick, "results"));
    *reply->error = '\0';
    KeepFirstError(reply, JsonGet(tick, "errors"));
    for (int i = 0; i < count; i++, result = JsonNext(result)) {
        if (!result) return Fail(reply, "there are fewer results than requests");
        if (!ReadAnswer(result, &reply->answers[i])) KeepFirstError(reply, result);
    }
    return true;
}

static void RecordCall(const char *response) {
    const char *path = getenv("LS_CALLS");
    FILE *file = path && *path ? fopen(path, "a") : NULL;
    if (!file) return;
    fprintf(file, "{\"request\":%s,\"response\":%s}\n", json.text, response);
    fclose(file);
}

bool LS_TickWorld(const ls_tick_t *tick, ls_reply_t *reply) {
    static char world[64];
    static int sequence;
    const char *port = getenv("LS_PORT");
    int status = 0;

    if (!port) return Fail(reply, "LS_PORT is not set");
    /* On a server that others can reach, a world's name must also be hard to guess. */
    if (!*world) snprintf(world, sizeof world, "openarena-%d-%ld", (int)getpid(), (long)time(NULL));
    PutCall(world, sequence, tick);
    if (json.overflowed) return Fail(reply, "the request is too long");

    const char *body = HttpPost(atoi(port), TICK_WORLD_PATH, json.text, &status);
    if (!body) return Fail(reply, "the server did not answer");
    RecordCall(body);
    if (status != 200) {
        const char *message = JsonGet(body, "message");
        return Fail(reply, message ? message : body);
    }
    sequence++;
    return ReadReply(body, tick->num_requests, reply);
}
