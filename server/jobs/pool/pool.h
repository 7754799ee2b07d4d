/* The workers that run the queue. pool.c gives the guarantees. Safe from any thread. */
#ifndef TRND_JOBS_POOL_POOL_H
#define TRND_JOBS_POOL_POOL_H

#include "server/jobs/pool/executor.h"
#include "server/store/store.h"
#include "server/system/metrics.h"

typedef struct pool pool_t;

/* What it points to must outlive the pool. */
typedef struct {
    store_t *store;
    metrics_t *metrics;
    const executor_t *executor;
    const char *const *slurm_options;
    const char *folder; /* within which the pool makes one of its own, for the jobs' */
    size_t workers;
    size_t job_memory;
    size_t job_seconds;
    int64_t quota;
    void (*on_ended)(void *listener, int64_t job); /* called once the store says so */
    void *listener;
} pool_options_t;

/* Picks up what the last daemon left, and starts the workers. Free `*pool` whatever the outcome. */
TRND_MUST_USE int pool_start(pool_t **pool, const pool_options_t *options, trnd_error_t *error);

/* Call it after queueing a job. */
void pool_wake(pool_t *pool);

/* Ends any work on a job that the store now has as cancelled, or no longer has. */
void pool_drop(pool_t *pool, int64_t job);

/* {stage, done, updated}; NULL unless a worker has the job. */
json_t *pool_progress(pool_t *pool, int64_t job);

/* Tells the workers to stop. Their jobs are left for the next daemon. */
void pool_stop(pool_t *pool);

/* Stops the workers, and waits for them. */
void pool_free(pool_t *pool);

#endif
