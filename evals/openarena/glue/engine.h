/* leadshot's engine in this process, with one world. Nothing here knows the game. */
#pragma once

#include "tick.h"

/* Makes the engine, gives it a level and, unless that is NULL, a model. A request names each by
 * its file's stem. Returns false, with the cause in reply->error, if a file is refused. */
bool LS_Start(const char *level_path, const char *model_path, ls_reply_t *reply);

/* Applies a tick to the world, which the first call opens, and answers its requests.
 * Returns false, with the cause in reply->error, if the tick as a whole failed. */
bool LS_TickWorld(const ls_tick_t *tick, ls_reply_t *reply);

/* From now on, adds a line of JSON to this file for each load and each call. */
bool LS_RecordCalls(const char *path);
