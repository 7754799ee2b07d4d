/* From a user's request for a job to the queue. Both functions load the inputs' names and match
 * them, so that a job that cannot work is refused while its user is still there to hear why. */
#ifndef TRND_DAEMON_SUBMIT_H
#define TRND_DAEMON_SUBMIT_H

#include "server/daemon/daemon.h"

typedef struct {
    int64_t user;
    const char *kind;
    const json_t *params; /* or NULL */
    const char *name;     /* or NULL, for one made from the kind and the first input */
} submission_t;

/* Sets `*findings` to {summary, memory}. */
TRND_MUST_USE int submit_check(const daemon_t *daemon, const submission_t *submission,
                               json_t **findings, trnd_error_t *error);

/* Sets `*job` as queue_show does. */
TRND_MUST_USE int submit_job(const daemon_t *daemon, const submission_t *submission, json_t **job,
                             trnd_error_t *error);

#endif
