/* trnd standby: a job-task that was started before its job was known (server/system/child.h). */
#include <glib.h>
#include <stdio.h>
#include <stdlib.h>

#include "server/cli/command.h"

extern const command_t command_job_task;

static int run(int argc, char **argv, trnd_error_t *error)
{
    (void)argc;
    (void)argv;
    g_autoptr(GPtrArray) words = g_ptr_array_new_null_terminated(0, g_free, TRUE);
    char *word = NULL;
    for (size_t room = 0; getdelim(&word, &room, '\0', stdin) > 0;) {
        g_ptr_array_add(words, g_strdup(word));
    }
    free(word);
    return words->len > 0 ? command_job_task.run((int)words->len, (char **)words->pdata, error)
                          : TRND_OK;
}

const command_t command_standby = {"standby", NULL, run};
