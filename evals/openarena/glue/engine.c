/* Every use of libleadshot_c. The engine lasts as long as the process, so it is never freed. */
#include "engine.h"

#include <leadshot.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "json/messages.h"

#define WORLD "openarena-deathmatch"

static leadshot_engine *engine;
static FILE *record;

static bool Fail(ls_reply_t *reply, const char *subject, const char *cause) {
    snprintf(reply->error, sizeof reply->error, "%s: %s", subject, cause);
    return false;
}

/* The library opens no file, so a game can read its levels from its own archives. */
static uint8_t *ReadFile(const char *path, size_t *length) {
    FILE *file = fopen(path, "rb");
    if (!file) return NULL;
    long size = fseek(file, 0, SEEK_END) ? -1 : ftell(file);
    uint8_t *data = size < 0 ? NULL : malloc(size + 1);
    rewind(file);
    if (data) *length = fread(data, 1, size, file);
    fclose(file);
    return data;
}

static bool Load(const char *path, ls_reply_t *reply) {
    size_t length = 0;
    uint8_t *data = ReadFile(path, &length);
    if (!data) return Fail(reply, path, "cannot read it");

    leadshot_bytes error;
    int32_t status = leadshot_load(engine, path, data, length, &error);
    if (status) Fail(reply, "leadshot_load", (const char *)error.data);
    leadshot_bytes_free(error);
    free(data);

    const char *slash = strrchr(path, '/');
    if (record) fprintf(record, "{\"load\":\"%s\"}\n", slash ? slash + 1 : path);
    return !status;
}

bool LS_Start(const char *level_path, const char *model_path, ls_reply_t *reply) {
    engine = leadshot_new();
    return Load(level_path, reply) && (!model_path || Load(model_path, reply));
}

bool LS_TickWorld(const ls_tick_t *tick, ls_reply_t *reply) {
    static int sequence;
    const char *request = WriteTickWorld(WORLD, sequence, tick);
    if (!request) return Fail(reply, "TickWorld", "the request is too long");
    if (record) fprintf(record, "%s\n", request);

    leadshot_bytes response;
    int32_t status = leadshot_call(engine, "TickWorld", LEADSHOT_JSON, (const uint8_t *)request,
                                   strlen(request), &response);
    const char *text = (const char *)response.data;
    bool answered = !status && ReadTickWorld(text, tick->num_requests, reply);
    if (!answered) Fail(reply, "TickWorld", text);
    leadshot_bytes_free(response);
    if (!status) sequence++;
    return answered;
}

bool LS_RecordCalls(const char *path) {
    record = fopen(path, "a");
    return record != NULL;
}
