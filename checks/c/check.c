#define _GNU_SOURCE /* For memmem. */
#include "check.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const result RUBBISH = {-1, {(uint8_t *)1, 12345}};

void check(bool is_true, const char *claim) {
    if (is_true) return;
    fprintf(stderr, "not true that %s\n", claim);
    _Exit(1);
}

void expect(result got, int32_t status, const char *part) {
    const uint8_t *data = got.bytes.data;
    size_t length = got.bytes.length;
    check(data != RUBBISH.bytes.data, "the output is always set");
    check(!data || data[length] == 0, "a zero follows the bytes");
    bool matches = part ? data && memmem(data, length, part, strlen(part)) : !data && length == 0;
    if (got.status != status || !matches) {
        fprintf(stderr, "wanted status %d with '%s', and got %d with '%s'\n", status, part ? part : "(nothing)",
                got.status, data ? (const char *)data : "(nothing)");
        _Exit(1);
    }
    leadshot_bytes_free(got.bytes);
}

result call(leadshot_engine *engine, const char *method, int32_t encoding, const void *request, size_t length) {
    result got = RUBBISH;
    got.status = leadshot_call(engine, method, encoding, request, length, &got.bytes);
    return got;
}

result call_json(leadshot_engine *engine, const char *method, const char *request) {
    return call(engine, method, LEADSHOT_JSON, request, strlen(request));
}

result load(leadshot_engine *engine, const char *file_name, const void *data, size_t length) {
    result got = RUBBISH;
    got.status = leadshot_load(engine, file_name, data, length, &got.bytes);
    return got;
}

result load_text(leadshot_engine *engine, const char *file_name, const char *text) {
    return load(engine, file_name, text, strlen(text));
}
