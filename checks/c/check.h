/* What the parts of this program share. A failed check prints its cause and exits with 1. */
#pragma once

#include <leadshot.h>
#include <stdbool.h>

/* gRPC's status codes. */
enum { OK = 0, INVALID_ARGUMENT = 3, NOT_FOUND = 5, RESOURCE_EXHAUSTED = 8, FAILED_PRECONDITION = 9, UNIMPLEMENTED = 12 };

/* The start of a request that hits after 2 s, along the x axis. It lacks its closing brace. */
#define SHOT "{\"target\":{\"position\":{\"x\":100}},\"projectile\":{\"speed\":50}"
/* A level that is a square across that shot. */
#define SCREEN(x) "v " #x " -9 -9\nv " #x " 9 -9\nv " #x " 9 9\nv " #x " -9 9\nf 1 2 3 4\n"

/* What a function of the library gave. */
typedef struct {
    int32_t status;
    leadshot_bytes bytes;
} result;

void check(bool is_true, const char *claim);

/* Checks the status, and that the bytes contain `part`, or are {NULL, 0} if that is NULL. Frees them. */
void expect(result got, int32_t status, const char *part);

/* These give the library an output that is full of rubbish, since it must set it and not read it. */
result call(leadshot_engine *engine, const char *method, int32_t encoding, const void *request, size_t length);
result call_json(leadshot_engine *engine, const char *method, const char *request);
result load(leadshot_engine *engine, const char *file_name, const void *data, size_t length);
result load_text(leadshot_engine *engine, const char *file_name, const char *text);

/* The bytes of tests/data/patrol-v1.model. */
typedef struct {
    const uint8_t *data;
    size_t length;
} model_file;

/* Runs task(0) to task(count - 1), and returns when all have ended. */
typedef void runner(void (*task)(int), int count);

void check_bad_input(runner *run, model_file model);
void check_sharing(runner *run, model_file model, int rounds);
