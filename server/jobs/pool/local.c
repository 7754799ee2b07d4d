#include <glib.h>

#include "server/jobs/fields.h"
#include "server/jobs/pool/executor.h"
#include "server/jobs/pool/job_task.h"

/* A crash may be the machine's doing, as when it runs short of memory. Counted in memory, so the
 * daemon's own deaths are not held against a job. */
enum {
    MOST_CRASHES = 3
};

int executor_run_here(const assignment_t *assignment, size_t threads, size_t part,
                      trnd_error_t *error)
{
    char threads_option[32];
    char part_option[32];
    g_snprintf(threads_option, sizeof threads_option, "--threads=%zu", threads);
    g_snprintf(part_option, sizeof part_option, "--part=%zu", part);
    const child_t child = {
        .argv = (const char *[]){CHILD_SELF, "job-task", assignment->folder, threads_option,
                                 part != JOB_TASK_WHOLE ? part_option : NULL, NULL},
        .caps = {json_get_count(assignment->order, "most_memory"),
                 json_get_count(assignment->order, "most_seconds"), "job_seconds"},
        .threads = threads,
        .background = true,
        .stop = assignment->stop,
        .on_line = assignment->on_progress,
        .listener = assignment->listener,
        .standby = assignment->standby,
    };

    int ret = TRND_ERR_SYSTEM;
    for (int crashes = 0; ret == TRND_ERR_SYSTEM && crashes < MOST_CRASHES; crashes++) {
        ret = child_run(&child, error);
    }
    if (ret == TRND_ERR_SYSTEM) {
        trnd_error_prefix(error, "the job crashed %d times; the last time, ", MOST_CRASHES);
    } else if (ret == TRND_ERR_LIMIT) {
        trnd_error_prefix(error, "the job was stopped: ");
    }
    return ret;
}

static int run(const assignment_t *assignment, trnd_error_t *error)
{
    return executor_run_here(assignment, json_get_count(assignment->order, "threads"),
                             JOB_TASK_WHOLE, error);
}

const executor_t executor_local = {.run = run, .uses_standby = true};
