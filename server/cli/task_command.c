#include "server/cli/task_command.h"

#include "server/jobs/fields.h"
#include "server/jobs/pool/job_task.h"

static const param_t params[] = {
    {"threads", PARAM_INTEGER, "How many to use.", .preset = "1", .least = 1, .most = 1024},
    {"part", PARAM_INTEGER, .help = "The one part of the job to run."},
    {0},
};

static const command_syntax_t syntax = {"TASK FOLDER", "Only trnd itself starts this.", params, 1};

int task_command_parse(task_command_t *task, int argc, char **argv, trnd_error_t *error)
{
    json_t *options;
    const int ret = command_parse(&syntax, argc, argv, &options, &task->folder, error);
    task->threads = json_get_count(options, "threads");
    task->part =
        json_object_get(options, "part") ? json_get_count(options, "part") : JOB_TASK_WHOLE;
    json_decref(options);
    return ret;
}
