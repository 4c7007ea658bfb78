/* Eight tasks use one engine. Where an answer cannot depend on the others, it must be the one that
 * a task gets with the engine to itself. */
#include <stdio.h>
#include <string.h>

#include "check.h"

#define TASKS 8
#define WORLD_TICKS 4
#define TEXT_BYTES 1024

static const char *const PLAIN_SHOTS[] = {
    SHOT "}",
    "{\"target\":{\"position\":{\"x\":80},\"velocity\":{\"z\":9}},\"path_points\":8,"
    "\"projectile\":{\"speed\":60,\"gravity\":{\"y\":-9.8},\"quadratic_drag\":0.002}}",
    "{\"target\":{\"radius\":0.5,\"history\":{\"model\":\"patrol-v1\",\"up\":{\"z\":1},\"times\":[-0.2,-0.1,0],"
    "\"positions\":[20,0,0,20,0.5,0,20,1,0]}},\"projectile\":{\"speed\":50,\"splash\":{\"radius\":2}}}",
};
enum { PLAIN_COUNT = sizeof PLAIN_SHOTS / sizeof *PLAIN_SHOTS };

static leadshot_engine *engine;
static model_file patrol;
static int round_count;
static result plain_answers[PLAIN_COUNT], world_answers[TASKS][WORLD_TICKS];

/* Every task's track has the same name and its own course, so a leak between worlds would show. */
static result tick_world(int task, int sequence) {
    char text[TEXT_BYTES];
    snprintf(text, sizeof text,
             "{\"world\":\"the-world-of-task-%d\",\"sequence\":%d,\"open\":%s,\"close\":%s,\"tick\":{\"observations\":"
             "[{\"track\":\"bot\",\"learn_as\":\"bots\",\"time\":%d.0e-1,\"position\":{\"x\":%d,\"y\":%d}}],\"requests\":"
             "[{\"target\":{\"radius\":1,\"history\":{\"track\":\"bot\",\"up\":{\"z\":1}}},\"projectile\":{\"speed\":90}}]}}",
             task, sequence, sequence == 0 ? "true" : "false", sequence == WORLD_TICKS - 1 ? "true" : "false",
             sequence, 20 + task, sequence);
    return call_json(engine, "TickWorld", text);
}

/* All tasks tick the one stream. Each puts a ball in its own lane, and later takes it away. */
static void tick_stream(int task, int tick, const char *change, const char *wanted) {
    char text[TEXT_BYTES], echo[32];
    snprintf(text, sizeof text,
             "{\"tick\":%d,%s\"requests\":[{\"shooter\":{\"position\":{\"y\":%d}},"
             "\"target\":{\"position\":{\"x\":100,\"y\":%d}},\"projectile\":{\"speed\":50}}]}",
             tick, change, 10 * task, 10 * task);
    snprintf(echo, sizeof echo, "\"tick\":\"%d\"", tick);
    result got = call_json(engine, "InterceptStream", text);
    check(got.status != OK || strstr((const char *)got.bytes.data, echo), "a tick gets its own answer");
    expect(got, OK, wanted);
}

static void use_stream(int task) {
    char put[256], removal[64], blocked[64];
    snprintf(put, sizeof put,
             "\"put_obstacles\":[{\"id\":\"ball-%d\",\"sphere\":{\"center\":{\"x\":50,\"y\":%d},\"radius\":2}}],", task,
             10 * task);
    snprintf(removal, sizeof removal, "\"remove_obstacles\":[\"ball-%d\"],", task);
    snprintf(blocked, sizeof blocked, "\"blockedBy\":\"ball-%d\"", task);
    tick_stream(task, 3 * task + 1, put, blocked);
    tick_stream(task, 3 * task + 2, "", blocked);
    tick_stream(task, 3 * task + 3, removal, "OUTCOME_HIT");
}

/* Either version of the level blocks the shot, so a moment with neither would show. */
static void replace_files(int turn) {
    expect(load_text(engine, "maps/yard.obj", turn % 2 ? SCREEN(60) : SCREEN(70)), OK, NULL);
    expect(call_json(engine, "Intercept", SHOT ",\"surroundings\":{\"level\":\"yard\"}}"), OK, "\"blockedBy\":\"yard\"");
    if (turn % 4 == 0) expect(load(engine, "patrol-v1.model", patrol.data, patrol.length), OK, NULL);
}

static void expect_same(result got, result alone) { expect(got, OK, (const char *)alone.bytes.data); }

static void play(int task) {
    for (int round = 0; round < round_count; round++) {
        for (int i = 0; i < PLAIN_COUNT; i++) expect_same(call_json(engine, "Intercept", PLAIN_SHOTS[i]), plain_answers[i]);
        replace_files(task + round);
        for (int i = 0; i < WORLD_TICKS; i++) expect_same(tick_world(task, i), world_answers[task][i]);
        use_stream(task);
    }
}

void check_sharing(runner *run, model_file model, int rounds) {
    engine = leadshot_new();
    patrol = model;
    round_count = rounds;
    replace_files(0);
    for (int i = 0; i < PLAIN_COUNT; i++) plain_answers[i] = call_json(engine, "Intercept", PLAIN_SHOTS[i]);
    for (int task = 0; task < TASKS; task++)
        for (int i = 0; i < WORLD_TICKS; i++) world_answers[task][i] = tick_world(task, i);

    run(play, TASKS);

    expect(tick_world(0, 1), NOT_FOUND, "is not open");
    /* This world is left open, for leadshot_free to free. */
    expect(tick_world(0, 0), OK, "OUTCOME_HIT");
    expect(tick_world(0, 2), FAILED_PRECONDITION, "sequence");
    leadshot_free(engine);

    /* Replies outlive their engine. */
    for (int i = 0; i < PLAIN_COUNT; i++) expect(plain_answers[i], OK, "OUTCOME_HIT");
    for (int task = 0; task < TASKS; task++)
        for (int i = 0; i < WORLD_TICKS; i++) expect(world_answers[task][i], OK, "OUTCOME_HIT");
}
