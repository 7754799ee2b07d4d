/* Something to look at in an empty account. */
#ifndef TRND_DAEMON_EXAMPLE_H
#define TRND_DAEMON_EXAMPLE_H

#include "server/daemon/daemon.h"

/* Stores a simulated organism for a user, and queues a job on it, or does neither. Sets `*job` as
 * queue_show does. */
TRND_MUST_USE int example_make(const daemon_t *daemon, int64_t user, json_t **job,
                               trnd_error_t *error);

#endif
