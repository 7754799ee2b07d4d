/* trnd backup: the whole database, into one file. */
#include "server/store/backup.h"
#include "server/cli/admin.h"

static const command_syntax_t syntax = {
    "backup FILE",
    "Writes all users, inputs, jobs and results to one file, as they are at this moment. It works "
    "while the daemon serves. FILE may be an earlier backup, which is replaced once the new one is "
    "whole.",
    admin_params,
    1,
};

static int run(int argc, char **argv, trnd_error_t *error)
{
    settings_t settings;
    const char *file;
    int ret = admin_parse(&syntax, argc, argv, &settings, &file, error);
    if (ret == TRND_OK) {
        ret = backup_write(settings.data, file, error);
    }
    settings_free(&settings);
    return ret;
}

const command_t command_backup = {"backup", "Copy all that the daemon stores into one file", run};
