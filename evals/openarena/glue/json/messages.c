#include "messages.h"

#include <stdio.h>
#include <string.h>

#include "json.h"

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

const char *WriteTickWorld(const char *world, int sequence, const ls_tick_t *tick) {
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
    return json.overflowed ? NULL : json.text;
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

bool ReadTickWorld(const char *response, int count, ls_reply_t *reply) {
    const char *tick = JsonGet(response, "tick"), *result = JsonFirst(JsonGet(tick, "results"));
    *reply->error = '\0';
    KeepFirstError(reply, JsonGet(tick, "errors"));
    for (int i = 0; i < count; i++, result = JsonNext(result)) {
        if (!result) return false;
        if (!ReadAnswer(result, &reply->answers[i])) KeepFirstError(reply, result);
    }
    return true;
}
