/* The task of running a job. Besides its order and outcome (task.h), its folder has
 *
 *     PARAM.input   each input, in its binary form
 *     N.part        each part that was run on its own, as a table file
 *     NAME.table    each result table, as a table file
 *     model/        if there is a table of that name, a parse task's folder for it, already done
 *
 * The order is that of queue_read_order, with the caps `most_memory` and `most_seconds`. The
 * outcome is {summary, tables}. Progress goes to standard output, a line at a time: DONE STAGE.
 */
#ifndef TRND_JOBS_POOL_JOB_TASK_H
#define TRND_JOBS_POOL_JOB_TASK_H

#include <stdint.h>

#include "core/base/error.h"

#define JOB_TASK_INPUT "%s.input"
#define JOB_TASK_PART "%zu.part"
#define JOB_TASK_TABLE "%s.table"
#define JOB_TASK_MODEL "model"

/* In place of a part's number: the whole job, using any parts that are in the folder. */
#define JOB_TASK_WHOLE SIZE_MAX

/* For the task's process. A part writes an outcome only if it fails. */
TRND_MUST_USE int job_task_do(const char *folder, size_t threads, size_t part, trnd_error_t *error);

#endif
