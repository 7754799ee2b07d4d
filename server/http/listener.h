/* The socket that the daemon listens on. */
#ifndef TRND_HTTP_LISTENER_H
#define TRND_HTTP_LISTENER_H

#include "core/base/error.h"

typedef struct {
    int socket; /* or -1 */
    char *url;  /* http://HOST:PORT/, with the port that it really has; or unix:PATH */
    char *file; /* of a Unix socket, or NULL */
} listener_t;

/* `address` is HOST:PORT, where port 0 is any free one, or unix:PATH. Close `listener` whatever the
 * outcome. */
TRND_MUST_USE int listener_open(listener_t *listener, const char *address, trnd_error_t *error);

void listener_close(listener_t *listener);

#endif
