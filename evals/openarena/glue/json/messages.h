/* TickWorld's messages, between tick.h's structs and JSON. */
#pragma once

#include "../tick.h"

/* Returns a TickWorldRequest, valid until the next call, or NULL if it is too long. */
const char *WriteTickWorld(const char *world, int sequence, const ls_tick_t *tick);

/* Reads a TickWorldResponse. Returns false if it has fewer than `count` results. */
bool ReadTickWorld(const char *response, int count, ls_reply_t *reply);
