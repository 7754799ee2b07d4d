/* Jobs, from the queue to their results. queue.c gives the order and the states. */
#ifndef TRND_STORE_QUEUE_H
#define TRND_STORE_QUEUE_H

#include "server/store/inputs.h"

#define JOBS "jobs" /* their collection */

/* Ends with NULL. */
extern const char *const job_states[];

/* For users. A job is shown without its progress, which only its worker knows. */

/* Queues a job that job_check has passed, unless its owner has `most_queued` waiting already. */
TRND_MUST_USE int queue_add(store_t *store, item_new_t item, const job_t *job, int64_t most_queued,
                            json_t **shown, trnd_error_t *error);

TRND_MUST_USE int queue_show(store_t *store, item_ref_t job, json_t **shown, trnd_error_t *error);

TRND_MUST_USE int queue_list(store_t *store, const item_filter_t *filter, json_t **list,
                             trnd_error_t *error);

/* A job that has ended stays as it is. */
TRND_MUST_USE int queue_cancel(store_t *store, item_ref_t job, trnd_error_t *error);

TRND_MUST_USE int queue_count(store_t *store, int64_t *queued, int64_t *running,
                              trnd_error_t *error);

/* What an input that was made from one of a job's tables records of it. */
json_t *queue_origin(int64_t id, const json_t *job, const char *table);

/* For workers. */

/* For the daemon's start: puts the jobs that the last one was running back in the queue, but for
 * those in `kept`, an array of ids. */
TRND_MUST_USE int queue_recover(store_t *store, const json_t *kept, trnd_error_t *error);

/* Marks the job whose turn it is as running. Sets `*id` to it, or to 0 if the queue is empty. */
TRND_MUST_USE int queue_claim(store_t *store, int64_t *id, trnd_error_t *error);

/* Sets `*order` to {kind, params, threads, memory, parts, inputs: {PARAM: {id, name, sha256}}}. */
TRND_MUST_USE int queue_read_order(store_t *store, int64_t id, json_t **order, trnd_error_t *error);

/* Writes the binary form of one of those inputs to a file. */
TRND_MUST_USE int queue_save_input(store_t *store, int64_t input, const char *path,
                                   trnd_error_t *error);

/* Empty when zeroed. */
typedef struct {
    const json_t *summary;
    const json_t *tables;
    blob_drafts_t blobs; /* one for each table, under its name */
    input_draft_t model; /* if it has facts */
} job_results_t;

/* These fail with TRND_ERR_CONFLICT if the job is no longer running, as queue_read_order does. */
TRND_MUST_USE int queue_succeed(store_t *store, int64_t id, const job_results_t *results,
                                int64_t quota, trnd_error_t *error);
TRND_MUST_USE int queue_fail(store_t *store, int64_t id, const trnd_error_t *cause,
                             trnd_error_t *error);

#endif
