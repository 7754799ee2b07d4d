/* A task is work that the daemon gives to another process, through a folder and nothing else.
 *
 *     order.json     what to do; written last, so a folder that has it is complete
 *     outcome.json   what came of it, or {"error": ...}; also written last
 *
 * A task that fails in an orderly way still exits with status 0, having written its error. Any
 * other status means a crash. No task opens the database.
 */
#ifndef TRND_JOBS_POOL_TASK_H
#define TRND_JOBS_POOL_TASK_H

#include "core/base/table.h"
#include "server/system/files.h"

#define TASK_ORDER "order.json"
#define TASK_OUTCOME "outcome.json"

/* Adds the version of the folder's format, since on a cluster a folder may outlive an upgrade. */
TRND_MUST_USE int task_write_order(const char *folder, json_t *order, trnd_error_t *error);

TRND_MUST_USE int task_read_order(const char *folder, json_t **order, trnd_error_t *error);

/* Writes `outcome` if `ret` is TRND_OK, and otherwise the error. Returns whether it could. */
TRND_MUST_USE int task_write_outcome(const char *folder, int ret, const json_t *outcome,
                                     trnd_error_t *error);

/* Sets `*outcome`, or fails with the task's own error. */
TRND_MUST_USE int task_read_outcome(const char *folder, json_t **outcome, trnd_error_t *error);

/* Writes a table file, or leaves none. */
TRND_MUST_USE int task_write_table(const char *path, const trnd_table_t *table, bool indexed,
                                   trnd_error_t *error);

#endif
