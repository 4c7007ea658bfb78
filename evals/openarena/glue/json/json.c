#include "json.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void JsonPut(json_writer_t *json, const char *format, ...) {
    size_t room = sizeof json->text - json->length;
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(json->text + json->length, room, format, arguments);
    va_end(arguments);
    if (length < 0 || (size_t)length >= room) json->overflowed = true;
    else json->length += length;
}

void JsonPutVector(json_writer_t *json, const char *key, const float vector[3]) {
    JsonPut(json, "\"%s\":{\"x\":%.2f,\"y\":%.2f,\"z\":%.2f},", key, vector[0], vector[1],
            vector[2]);
}

void JsonClose(json_writer_t *json, const char *brackets) {
    if (json->length && json->text[json->length - 1] == ',') json->length--;
    JsonPut(json, "%s", brackets);
}

/* Returns the comma or bracket after a value or a member, or else the end of the text. */
static const char *Skip(const char *at) {
    bool quoted = false;
    for (int depth = 0; *at; at++) {
        if (*at == '\\' && at[1]) at++;
        else if (*at == '"') quoted = !quoted;
        else if (quoted) continue;
        else if (depth == 0 && strchr(",]}", *at)) break;
        else if (*at == '{' || *at == '[') depth++;
        else if (*at == '}' || *at == ']') depth--;
    }
    return at;
}

const char *JsonFirst(const char *array) {
    return array && array[0] == '[' && array[1] != ']' ? array + 1 : NULL;
}

const char *JsonNext(const char *element) {
    const char *end = Skip(element);
    return *end == ',' ? end + 1 : NULL;
}

int JsonLength(const char *value) { return (int)(Skip(value) - value); }

const char *JsonGet(const char *object, const char *key) {
    size_t length = strlen(key);
    if (!object || *object != '{') return NULL;
    for (const char *member = object + 1; member && *member == '"'; member = JsonNext(member)) {
        const char *name = member + 1;
        if (!strncmp(name, key, length) && !strncmp(name + length, "\":", 2))
            return name + length + 2;
    }
    return NULL;
}

float JsonNumber(const char *object, const char *key) {
    const char *value = JsonGet(object, key);
    return value ? strtod(value, NULL) : 0;
}

void JsonVector(const char *object, const char *key, float vector[3]) {
    const char *value = JsonGet(object, key);
    vector[0] = JsonNumber(value, "x");
    vector[1] = JsonNumber(value, "y");
    vector[2] = JsonNumber(value, "z");
}
