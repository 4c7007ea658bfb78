/* Just enough JSON for leadshot's messages. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Write each value with a comma after it: JsonClose takes the last one back. */
typedef struct {
    char text[1 << 17];
    size_t length;
    bool overflowed;
} json_writer_t;

void JsonPut(json_writer_t *json, const char *format, ...) __attribute__((format(printf, 2, 3)));
void JsonPutVector(json_writer_t *json, const char *key, const float vector[3]);
void JsonClose(json_writer_t *json, const char *brackets);

/* The readers take JSON with no spaces, as leadshot writes it. A value is a pointer to its first
 * character. A missing one is NULL, and reads as zero or empty, since protobuf omits those. */
const char *JsonGet(const char *object, const char *key);
const char *JsonFirst(const char *array);
const char *JsonNext(const char *element);
int JsonLength(const char *value); /* In characters. */
float JsonNumber(const char *object, const char *key);
void JsonVector(const char *object, const char *key, float vector[3]);
