/* leadshot in process: where to aim so that a projectile hits a moving target.
 *
 * Requests and responses are the messages of aim.proto, as protobuf or as JSON, and each answer is
 * the one that the server would give. Link with libleadshot_c.
 *
 * The library starts no thread, opens no file or socket, reads no clock and prints nothing. A call
 * runs to its end on the thread that makes it, which needs 256 KiB of free stack. Bad input, a null
 * pointer and a bug in leadshot all give a status, and the engine stays usable. Only running out of
 * memory ends the process.
 */
#ifndef LEADSHOT_H
#define LEADSHOT_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Holds levels, models and worlds. Any number of threads may use one at once. */
typedef struct leadshot_engine leadshot_engine;

/* Bytes that the library has allocated. A zero that `length` does not count follows them, so JSON
 * and messages are C strings. Give them to leadshot_bytes_free, with neither member changed. */
typedef struct {
    uint8_t *data;
    size_t length;
} leadshot_bytes;

/* Encodings. Protobuf has no gRPC prefix. */
enum { LEADSHOT_PROTOBUF = 0, LEADSHOT_JSON = 1 };

/* An engine with the server's default ceilings. It is never NULL. */
leadshot_engine *leadshot_new(void);

/* An engine with other ceilings. `ceilings` is a JSON object whose keys are the server's flags,
 * spelt with underscores: {"max_work": 1000000} stands for --max-work 1000000.
 *
 * It returns NULL if one is unknown or out of range, and *error then says which, in UTF-8. */
leadshot_engine *leadshot_new_with(const char *ceilings, leadshot_bytes *error);

/* Frees an engine and its worlds, once no other thread is using it. NULL is ignored. */
void leadshot_free(leadshot_engine *engine);

/* Answers one request. `method` is "Intercept", "InterceptBatch", "InterceptVolley",
 * "SelectTarget", "AssignTargets", "TickWorld" or "InterceptStream". An engine is one stream, so
 * each InterceptStream call is the next tick of one world. For more worlds, use TickWorld: each
 * lasts until it is closed. The ticks of one world take turns.
 *
 * It returns a gRPC status code. If that is 0, *reply is the response, and otherwise a RequestError.
 * Both are in the request's encoding, and must be freed. */
int32_t leadshot_call(leadshot_engine *engine, const char *method, int32_t encoding,
                      const uint8_t *request, size_t length, leadshot_bytes *reply);

/* Takes in a level (.obj, .gltf or .glb) or a model (.model) from the bytes of its file, which the
 * caller may then free. Requests name it by the stem of `file_name`: "maps/dm2.obj" is "dm2". It
 * replaces and frees any of the same kind and name. A world uses the new one from its next tick.
 *
 * It returns a gRPC status code. If that is not 0, nothing has changed and *error says why, in UTF-8. */
int32_t leadshot_load(leadshot_engine *engine, const char *file_name, const uint8_t *data,
                      size_t length, leadshot_bytes *error);

/* Every function sets its `reply` or `error`, if only to {NULL, 0}, so it is always right to free
 * that. Pass NULL there to have none. */
void leadshot_bytes_free(leadshot_bytes bytes);

#ifdef __cplusplus
}
#endif

#endif
