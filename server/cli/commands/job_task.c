/* trnd job-task: runs a job or one of its parts, for an executor. */
#include "server/jobs/pool/job_task.h"
#include "server/cli/startup.h"
#include "server/cli/task_command.h"

static int run(int argc, char **argv, trnd_error_t *error)
{
    startup_keep_heap();
    task_command_t task;
    const int ret = task_command_parse(&task, argc, argv, error);
    return ret == TRND_OK ? job_task_do(task.folder, task.threads, task.part, error) : ret;
}

const command_t command_job_task = {"job-task", NULL, run};
