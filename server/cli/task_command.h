/* The command line of the commands that only trnd itself starts (jobs/pool/task.h). */
#ifndef TRND_CLI_TASK_COMMAND_H
#define TRND_CLI_TASK_COMMAND_H

#include "server/cli/command.h"

typedef struct {
    const char *folder;
    size_t threads;
    size_t part; /* or JOB_TASK_WHOLE */
} task_command_t;

TRND_MUST_USE int task_command_parse(task_command_t *task, int argc, char **argv,
                                     trnd_error_t *error);

#endif
