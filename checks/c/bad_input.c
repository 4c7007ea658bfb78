/* Each mistake that a caller can make gets its status and message, and leaves the engine usable. */
#include <string.h>

#include "check.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define NOT_UTF8 "\xff\xfe"
#define NEGATIVE ((size_t)-1)

static const char HIT[] = SHOT "}";
static const size_t HIT_LENGTH = sizeof HIT - 1;
static const char *const METHODS[] = {"Intercept",     "InterceptBatch", "InterceptVolley", "SelectTarget",
                                      "AssignTargets", "TickWorld",      "InterceptStream"};

static model_file patrol;

/* A RequestError begins with its code, in either encoding. */
static void expect_refusal(result got, int32_t encoding, const char *part) {
    const char *start = encoding == LEADSHOT_JSON ? "{\"code\":3," : "\x08\x03\x12";
    check(got.bytes.data && !strncmp((const char *)got.bytes.data, start, strlen(start)), "a refusal is a RequestError");
    expect(got, INVALID_ARGUMENT, part);
}

static void bad_arguments_to_call(leadshot_engine *engine, int32_t encoding) {
    expect_refusal(call(NULL, "Intercept", encoding, HIT, HIT_LENGTH), encoding, "`engine` is null");
    expect_refusal(call(engine, NULL, encoding, HIT, HIT_LENGTH), encoding, "`method` is null");
    expect_refusal(call(engine, NOT_UTF8, encoding, HIT, HIT_LENGTH), encoding, "`method` is not UTF-8");
    expect_refusal(call(engine, "Intercept", encoding, NULL, 1), encoding, "`request` is null");
    expect_refusal(call(engine, "Intercept", encoding, HIT, NEGATIVE), encoding, "`length` is negative");
    expect(call(engine, "intercept", encoding, HIT, HIT_LENGTH), UNIMPLEMENTED, "there is no method");
    expect(call(engine, "", encoding, HIT, HIT_LENGTH), UNIMPLEMENTED, "there is no method");
}

static void bad_encodings(leadshot_engine *engine) {
    const int32_t encodings[] = {2, -1, INT32_MAX, INT32_MIN};
    for (size_t i = 0; i < COUNT(encodings); i++)
        expect_refusal(call(engine, "Intercept", encodings[i], HIT, HIT_LENGTH), LEADSHOT_PROTOBUF, "`encoding` must be 0");
}

static void empty_requests(leadshot_engine *engine) {
    expect_refusal(call(engine, "Intercept", LEADSHOT_PROTOBUF, NULL, 0), LEADSHOT_PROTOBUF, "target is required");
    expect_refusal(call(engine, "Intercept", LEADSHOT_JSON, NULL, 0), LEADSHOT_JSON, "cannot be read as JSON");
    result empty = call(engine, "InterceptBatch", LEADSHOT_PROTOBUF, NULL, 0);
    check(empty.bytes.data && empty.bytes.length == 0, "an empty response is an empty string");
    expect(empty, OK, "");
}

static void garbage_requests(leadshot_engine *engine) {
    static char garbage[20000];
    for (size_t i = 0; i < COUNT(METHODS); i++) {
        memset(garbage, 0xff, sizeof garbage);
        expect_refusal(call(engine, METHODS[i], LEADSHOT_PROTOBUF, garbage, 64), LEADSHOT_PROTOBUF, "is not valid protobuf");
        expect_refusal(call(engine, METHODS[i], LEADSHOT_JSON, garbage, 64), LEADSHOT_JSON, "cannot be read as JSON");
    }
    /* A reader that recursed without a limit would overflow the small stack. */
    memset(garbage, '[', sizeof garbage);
    memcpy(garbage, "{\"requests\":", strlen("{\"requests\":"));
    expect_refusal(call(engine, "InterceptBatch", LEADSHOT_JSON, garbage, sizeof garbage), LEADSHOT_JSON, "as JSON");
    for (size_t length = 1; length < HIT_LENGTH; length++)
        expect_refusal(call(engine, "Intercept", LEADSHOT_JSON, HIT, length), LEADSHOT_JSON, "cannot be read as JSON");
}

static void bad_loads(leadshot_engine *engine) {
    expect(load_text(engine, "yard.obj", SCREEN(60)), OK, NULL);
    expect(load_text(NULL, "yard.obj", SCREEN(160)), INVALID_ARGUMENT, "`engine` is null");
    expect(load_text(engine, NULL, SCREEN(160)), INVALID_ARGUMENT, "`file_name` is null");
    expect(load_text(engine, NOT_UTF8 ".obj", SCREEN(160)), INVALID_ARGUMENT, "`file_name` is not UTF-8");
    expect(load(engine, "yard.obj", NULL, 1), INVALID_ARGUMENT, "`data` is null");
    expect(load(engine, "yard.obj", SCREEN(160), NEGATIVE), INVALID_ARGUMENT, "`length` is negative");
    expect(load(engine, "yard.obj", NULL, 0), INVALID_ARGUMENT, "yard.obj: it has no triangles");
    const char *const unusable_names[] = {"", "yard", ".obj", "yard.bsp", "yard.obj/"};
    for (size_t i = 0; i < COUNT(unusable_names); i++)
        expect(load_text(engine, unusable_names[i], SCREEN(160)), INVALID_ARGUMENT, "it needs a name, and then .obj");
    expect(load_text(engine, "yard.obj", "f 1 2 3"), INVALID_ARGUMENT, "yard.obj: line 1: there is no vertex 1");
    expect(load_text(engine, "yard.gltf", "garbage"), INVALID_ARGUMENT, "yard.gltf: expected value");
    expect(load_text(engine, "yard.glb", "glTF\2"), INVALID_ARGUMENT, "yard.glb: ");
    expect(load_text(engine, "patrol.model", NOT_UTF8), INVALID_ARGUMENT, "patrol.model: it is not a leadshot model");
    expect(load(engine, "patrol.model", patrol.data, patrol.length / 2), INVALID_ARGUMENT, "patrol.model: ");
    /* None of those has replaced the level. */
    expect(call_json(engine, "Intercept", SHOT ",\"surroundings\":{\"level\":\"yard\"}}"), OK, "OUTCOME_BLOCKED");
    expect(call_json(engine, "Intercept", SHOT ",\"surroundings\":{\"level\":\"attic\"}}"), NOT_FOUND, "no such level");
}

static void null_outputs(leadshot_engine *engine) {
    const uint8_t *request = (const uint8_t *)HIT, *level = (const uint8_t *)SCREEN(60);
    check(leadshot_call(engine, "Intercept", LEADSHOT_JSON, request, HIT_LENGTH, NULL) == OK, "a reply is optional");
    check(leadshot_call(NULL, NULL, 9, NULL, 1, NULL) == INVALID_ARGUMENT, "a call's error is optional");
    check(leadshot_load(engine, "a.obj", level, sizeof SCREEN(60) - 1, NULL) == OK, "a load needs no room for an error");
    check(leadshot_load(NULL, NULL, NULL, 1, NULL) == INVALID_ARGUMENT, "a load's error is optional");
    check(!leadshot_new_with(NULL, NULL), "the ceilings' error is optional");
    leadshot_free(NULL);
    leadshot_bytes_free((leadshot_bytes){NULL, 0});
}

static void bad_ceilings(void) {
    const char *const cases[][2] = {
        {NULL, "`ceilings` is null"},
        {NOT_UTF8, "`ceilings` is not UTF-8"},
        {"", "ceilings: EOF"},
        {"[1]", "ceilings: invalid type"},
        {"{\"max_wrok\":1}", "unknown field `max_wrok`"},
        {"{\"max_work\":-1}", "max_work: invalid value"},
        {"{\"max_work\":\"1\"}", "max_work: invalid type"},
        {"{\"max_tracks\":4294967296}", "max_tracks: invalid value"},
        {"{\"max_time\":0}", "max_time must be above 0"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        leadshot_bytes error;
        check(!leadshot_new_with(cases[i][0], &error), "bad ceilings give no engine");
        expect((result){OK, error}, OK, cases[i][1]);
    }
}

static void low_ceilings(void) {
    leadshot_bytes error;
    leadshot_engine *engine = leadshot_new_with("{\"max_path_points\":4,\"max_message_bytes\":80}", &error);
    expect((result){OK, error}, OK, NULL);
    expect(call_json(engine, "Intercept", SHOT ",\"path_points\":4}"), OK, "OUTCOME_HIT");
    expect(call_json(engine, "Intercept", SHOT ",\"path_points\":5}"), INVALID_ARGUMENT, "ceiling of 4");
    expect(call_json(engine, "Intercept", SHOT ",\"include_alternatives\":false}"), RESOURCE_EXHAUSTED, "limit is 80");
    leadshot_free(engine);
}

static void make_mistakes(int task) {
    (void)task;
    leadshot_engine *engine = leadshot_new();
    bad_arguments_to_call(engine, LEADSHOT_PROTOBUF);
    bad_arguments_to_call(engine, LEADSHOT_JSON);
    bad_encodings(engine);
    empty_requests(engine);
    garbage_requests(engine);
    bad_loads(engine);
    null_outputs(engine);
    bad_ceilings();
    low_ceilings();
    expect(call_json(engine, "Intercept", HIT), OK, "OUTCOME_HIT");
    leadshot_free(engine);
}

void check_bad_input(runner *run, model_file model) {
    patrol = model;
    run(make_mistakes, 1);
}
