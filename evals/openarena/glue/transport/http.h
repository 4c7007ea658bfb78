/* A blocking HTTP/1.1 client for one server on loopback, which keeps its connection. */
#pragma once

/* Posts JSON. Returns the reply's body, valid until the next call, or NULL if no whole one came. */
const char *HttpPost(int port, const char *path, const char *json, int *status);
