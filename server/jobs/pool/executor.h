/* Where a job's task (job_task.h) runs: on this machine, or on a cluster. */
#ifndef TRND_JOBS_POOL_EXECUTOR_H
#define TRND_JOBS_POOL_EXECUTOR_H

#include <jansson.h>

#include "server/system/child.h"

typedef struct {
    const char *folder;
    const char *label;   /* the same across restarts, and no other job's on any machine */
    const json_t *order; /* that the folder has; NULL for `abandon` */
    const char *const *slurm_options;
    int stop; /* a descriptor that becomes readable when the executor is to stop waiting */
    void (*on_progress)(void *listener, const char *line);
    void *listener;
    process_t *standby; /* or NULL */
} assignment_t;

typedef struct {
    /* Returns TRND_OK once the folder has an outcome, and TRND_ERR_CONFLICT if told to stop. Given
     * a folder that an earlier daemon left, it carries on from where that one was. */
    int (*run)(const assignment_t *assignment, trnd_error_t *error);

    /* Ends the work on a folder for good. NULL if work never outlives `run`, or the daemon. */
    void (*abandon)(const assignment_t *assignment);

    bool uses_standby;
} executor_t;

extern const executor_t executor_local;
extern const executor_t executor_slurm;

/* The local executor's work, which a cluster's node does too: a job or one part of it, in a child
 * process under the order's caps, tried again if it crashes. */
TRND_MUST_USE int executor_run_here(const assignment_t *assignment, size_t threads, size_t part,
                                    trnd_error_t *error);

#endif
