#include "http.h"

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#define TIMEOUT_SECONDS 30

static int connection = -1;

static bool Connect(int port) {
    const struct sockaddr_in address = {
        .sin_family = AF_INET,
        .sin_port = htons(port),
        .sin_addr.s_addr = htonl(INADDR_LOOPBACK),
    };
    const struct timeval timeout = {.tv_sec = TIMEOUT_SECONDS};
    const int on = 1;

    connection = socket(AF_INET, SOCK_STREAM, 0);
    /* Without TCP_NODELAY, the end of a request can wait 40 ms for an acknowledgement. */
    return connection >= 0 && !setsockopt(connection, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on) &&
           !setsockopt(connection, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout) &&
           !setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout) &&
           !connect(connection, (const struct sockaddr *)&address, sizeof address);
}

static bool Send(const char *text, int flags) {
    for (size_t left = strlen(text); left > 0;) {
        ssize_t sent = send(connection, text, left, flags | MSG_NOSIGNAL);
        if (sent <= 0) return false;
        text += sent;
        left -= sent;
    }
    return true;
}

/* The server always gives a content-length, in lower case. */
static const char *Receive(int *status) {
    static char reply[1 << 17];
    for (size_t length = 0; length < sizeof reply - 1;) {
        ssize_t received = recv(connection, reply + length, sizeof reply - 1 - length, 0);
        if (received <= 0) return NULL;
        length += received;
        reply[length] = '\0';

        const char *blank_line = strstr(reply, "\r\n\r\n");
        if (!blank_line) continue;
        const char *body = blank_line + 4, *header = strstr(reply, "content-length:");
        if (!header || sscanf(reply, "HTTP/1.1 %3d", status) != 1) return NULL;
        if (strlen(body) >= strtoul(strchr(header, ':') + 1, NULL, 10)) return body;
    }
    return NULL;
}

const char *HttpPost(int port, const char *path, const char *json, int *status) {
    char head[512];
    snprintf(head, sizeof head,
             "POST %s HTTP/1.1\r\nhost: 127.0.0.1:%d\r\n"
             "content-type: application/json\r\ncontent-length: %zu\r\n\r\n",
             path, port, strlen(json));

    bool sent = (connection >= 0 || Connect(port)) && Send(head, MSG_MORE) && Send(json, 0);
    const char *body = sent ? Receive(status) : NULL;
    if (!body && connection >= 0) {
        close(connection);
        connection = -1;
    }
    return body;
}
