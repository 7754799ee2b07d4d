/* The HTTP server. server.c gives the guarantees. */
#ifndef TRND_HTTP_SERVER_H
#define TRND_HTTP_SERVER_H

#include "server/daemon/daemon.h"

typedef struct server server_t;

/* Serves on a socket that is listening. Free `*server` whatever the outcome. */
TRND_MUST_USE int server_start(server_t **server, const daemon_t *daemon, int socket,
                               trnd_error_t *error);

/* Stops the daemon's long work, answers the requests that are in hand, and closes every connection.
 */
void server_free(server_t *server);

#endif
