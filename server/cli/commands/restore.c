/* trnd restore: a backup, back into a data folder. */
#include "server/cli/admin.h"
#include "server/store/backup.h"

static const command_syntax_t syntax = {
    "restore FILE",
    "Makes a backup the data folder's database. Stop the daemon first. A database that the folder "
    "already has is moved aside, not deleted.",
    admin_params,
    1,
};

static int run(int argc, char **argv, trnd_error_t *error)
{
    settings_t settings;
    const char *file;
    path_t replaced = {""};
    int ret = admin_parse(&syntax, argc, argv, &settings, &file, error);
    if (ret == TRND_OK) {
        ret = backup_restore(settings.data, file, &replaced, error);
    }
    if (replaced.text[0] != '\0') {
        fprintf(stderr, "The database that was there is now in %s\n", replaced.text);
    }
    settings_free(&settings);
    return ret;
}

const command_t command_restore = {"restore", "Bring a backup back", run};
