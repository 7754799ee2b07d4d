/* The running service, apart from HTTP. Read-only once it has started, and its parts are safe from
 * any thread. */
#ifndef TRND_DAEMON_DAEMON_H
#define TRND_DAEMON_DAEMON_H

#include "server/daemon/settings.h"
#include "server/daemon/waiting.h"
#include "server/jobs/pool/pool.h"
#include "server/store/items.h"

/* Empty when zeroed. */
typedef struct {
    const settings_t *settings;
    store_t *store;
    path_t scratch; /* emptied at every start and stop */
    metrics_t *metrics;
    waiting_t *waiting;
    pool_t *pool;
    int stop; /* a descriptor that becomes readable when the daemon is stopping */
} daemon_t;

/* Takes the data folder, and clears up after the last daemon. Close `daemon` whatever the outcome.
 */
TRND_MUST_USE int daemon_open(daemon_t *daemon, const settings_t *settings, trnd_error_t *error);

/* Starts on the queue. */
TRND_MUST_USE int daemon_start(daemon_t *daemon, trnd_error_t *error);

/* Cuts short all that takes long: jobs, the reading of uploads, and waits. */
void daemon_stop(const daemon_t *daemon);

void daemon_close(daemon_t *daemon);

/* Runs one of this program's commands as a child, under the caps for uploads. */
TRND_MUST_USE int daemon_run_child(const daemon_t *daemon, const char *const *argv,
                                   trnd_error_t *error);

/* An item for this user to own, within the quota. */
item_new_t daemon_new_item(const daemon_t *daemon, int64_t owner, const char *name);

/* These two also stop the job's work and answer those who wait for it. */
TRND_MUST_USE int daemon_cancel(const daemon_t *daemon, item_ref_t job, trnd_error_t *error);
TRND_MUST_USE int daemon_delete(const daemon_t *daemon, item_ref_t item, trnd_error_t *error);

#endif
