/* trnd node-task: stands in for the daemon on a cluster's node, watching over a job-task. */
#include <sys/stat.h>

#include "server/cli/task_command.h"
#include "server/jobs/pool/executor.h"
#include "server/jobs/pool/task.h"

static void relay(void *listener, const char *line)
{
    (void)listener;
    puts(line);
    fflush(stdout);
}

static int run(int argc, char **argv, trnd_error_t *error)
{
    umask(S_IRWXG | S_IRWXO);
    task_command_t task;
    int ret = task_command_parse(&task, argc, argv, error);
    if (ret != TRND_OK) {
        return ret;
    }
    json_t *order;
    ret = task_read_order(task.folder, &order, error);
    if (ret == TRND_OK) {
        const assignment_t assignment = {task.folder, .order = order, .stop = -1,
                                         .on_progress = relay};
        ret = executor_run_here(&assignment, task.threads, task.part, error);
    }
    json_decref(order);
    return ret == TRND_OK ? TRND_OK : task_write_outcome(task.folder, ret, NULL, error);
}

const command_t command_node_task = {"node-task", NULL, run};
