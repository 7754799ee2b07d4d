/* Where requests wait for jobs to end, without holding a thread each. Safe from any thread.
 *
 * A job may end between a request's look at it and its starting to wait. So a request takes a
 * ticket before it looks, and one whose ticket is out of date is called back at once, to look
 * again.
 */
#ifndef TRND_DAEMON_WAITING_H
#define TRND_DAEMON_WAITING_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct waiting waiting_t;

/* The caller's, until it is called back. */
typedef struct {
    int64_t job;
    uint64_t ticket;
    int64_t deadline; /* by g_get_monotonic_time */
    void (*call_back)(void *listener);
    void *listener;
} waiter_t;

waiting_t *waiting_new(void);

uint64_t waiting_ticket(waiting_t *waiting);

/* Calls back once: when the job ends, at the deadline, or on closing. */
void waiting_add(waiting_t *waiting, waiter_t *waiter);

/* Call it once the store has a job as ended, or no longer has it. */
void waiting_announce(waiting_t *waiting, int64_t job);

/* Calls back all that wait, and any that come later. */
void waiting_close(waiting_t *waiting);

void waiting_free(waiting_t *waiting);

#endif
