/* The daemon's side of a job's folder (job_task.h): from the store into it, and back. */
#ifndef TRND_JOBS_POOL_JOB_FOLDER_H
#define TRND_JOBS_POOL_JOB_FOLDER_H

#include "server/store/store.h"

/* Makes the folder for an order, unless an earlier daemon has. */
TRND_MUST_USE int job_folder_lay(store_t *store, const char *folder, json_t *order,
                                 trnd_error_t *error);

/* Stores the results and marks the job as succeeded, or stores nothing. If the job itself failed,
 * it fails with that error. */
TRND_MUST_USE int job_folder_collect(store_t *store, const char *folder, int64_t job, int64_t quota,
                                     trnd_error_t *error);

#endif
