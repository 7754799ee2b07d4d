/* trnd parse-task: reads an upload, for the daemon. */
#include "server/jobs/pool/parse_task.h"
#include "server/cli/task_command.h"

static int run(int argc, char **argv, trnd_error_t *error)
{
    task_command_t task;
    const int ret = task_command_parse(&task, argc, argv, error);
    return ret == TRND_OK ? parse_task_do(task.folder, error) : ret;
}

const command_t command_parse_task = {"parse-task", NULL, run};
