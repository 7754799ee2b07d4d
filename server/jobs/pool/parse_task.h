/* The task of reading an uploaded file. Its folder has `original`, and gets `parsed` and `table`
 * (store/inputs.h). Its outcome is {kind, sha256, rows, samples, report}. */
#ifndef TRND_JOBS_POOL_PARSE_TASK_H
#define TRND_JOBS_POOL_PARSE_TASK_H

#include "server/jobs/input.h"

/* For the daemon. `options` is an object of input_params, or NULL. */
TRND_MUST_USE int parse_task_lay(const char *folder, trnd_input_kind_t kind, const json_t *options,
                                 const trnd_limits_t *limits, trnd_error_t *error);

/* For the task's process. */
TRND_MUST_USE int parse_task_do(const char *folder, trnd_error_t *error);

#endif
