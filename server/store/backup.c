/* Both directions are one copy, by SQLite's VACUUM INTO, which reads a single snapshot and blocks
 * no writer. The copy is made beside its destination and then renamed, so it is whole or absent. */
#include "server/store/backup.h"

#include <glib.h>
#include <time.h>
#include <unistd.h>

#include "server/store/folder.h"
#include "server/store/schema.h"

/* Disconnect from it whatever the outcome. */
static txn_t connect_to_ours(const char *path, trnd_error_t *error)
{
    txn_t txn = {.error = error};
    if (access(path, R_OK) != 0) {
        TXN_REFUSE(&txn, TRND_ERR_INPUT, "%s", g_strerror(errno));
    }
    txn_connect(&txn, path, false);
    if (schema_check(&txn) == 0) {
        TXN_REFUSE(&txn, TRND_ERR_INPUT, "the file is empty");
    }
    return txn;
}

/* A database in use is in write-ahead mode, and a backup is not. */
static int check_replaceable(const char *file, trnd_error_t *error)
{
    if (!file_exists(file)) {
        return TRND_OK;
    }
    txn_t txn = connect_to_ours(file, error);
    const bool is_backup =
        txn_integer(&txn, SQL("SELECT journal_mode != 'wal' FROM pragma_journal_mode"));
    txn_disconnect(&txn);
    return is_backup ? TRND_OK
                     : TRND_FAIL(error, TRND_ERR_INPUT,
                                 "%s exists and is not an earlier backup: give another name", file);
}

static int copy_database(const char *from, const char *to, trnd_error_t *error)
{
    txn_t txn = connect_to_ours(from, error);
    txn_run(&txn, SQL("VACUUM INTO ?", {sql_text(to)}));
    txn_disconnect(&txn);
    if (txn.ret != TRND_OK) {
        trnd_error_prefix(error, "cannot copy %s: ", from);
    }
    return txn.ret;
}

int backup_write(const char *data_folder, const char *file, trnd_error_t *error)
{
    data_folder_t folder = {.locks = -1};
    path_t scratch = {""};
    char *beside = g_path_get_dirname(file);
    int ret = data_folder_require(data_folder, error);
    if (ret == TRND_OK) {
        ret = data_folder_open(&folder, data_folder, error);
    }
    if (ret == TRND_OK) {
        ret = check_replaceable(file, error);
    }
    if (ret == TRND_OK && folder_make_temporary(&scratch, beside, error) != TRND_OK) {
        ret = TRND_FAIL_ERRNO(error, "cannot write to %s", beside);
    }
    const path_t copy = path_in(scratch.text, "backup");
    if (ret == TRND_OK) {
        ret = copy_database(folder.database.text, copy.text, error);
    }
    if (ret == TRND_OK) {
        ret = file_install(copy.text, file, error);
    }
    folder_remove(scratch.text);
    data_folder_close(&folder);
    g_free(beside);
    return ret;
}

/* The copy gets a new identity: it will give out again the ids of jobs queued since the backup, and
 * must not take what a cluster still has of those for its own. */
static int prepare_copy(const char *file, const char *copy, trnd_error_t *error)
{
    txn_t txn = {.ret = copy_database(file, copy, error), .error = error};
    txn_connect(&txn, copy, true);
    txn_script(&txn, "UPDATE instance SET id = lower(hex(randomblob(8)))");
    txn_disconnect(&txn);
    return txn.ret;
}

static int set_aside(const data_folder_t *folder, path_t *replaced, trnd_error_t *error)
{
    *replaced = path_in(folder->path.text, "replaced-%lld-XXXXXX", (long long)time(NULL));
    if (g_mkdtemp(replaced->text) == NULL) {
        return TRND_FAIL_ERRNO(error, "cannot write to %s", folder->path.text);
    }
    /* The log first: left behind, it would be applied to the wrong database. */
    static const char *const endings[] = {"-wal", "-shm", ""};
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        const path_t from = path_in(folder->path.text, DATA_FOLDER_DATABASE "%s", endings[i]);
        const path_t to = path_in(replaced->text, DATA_FOLDER_DATABASE "%s", endings[i]);
        if (rename(from.text, to.text) != 0 && errno != ENOENT) {
            return TRND_FAIL_ERRNO(error, "cannot move %s", from.text);
        }
    }
    if (remove(replaced->text) == 0) {
        replaced->text[0] = '\0';
    }
    return TRND_OK;
}

/* A killed daemon's job folders are named for its identity, so under the new one no daemon would
 * ever remove them, or the inputs that they hold. */
static void remove_job_folders(const data_folder_t *folder)
{
    GDir *listing = g_dir_open(folder->path.text, 0, NULL);
    for (const char *name; listing != NULL && (name = g_dir_read_name(listing)) != NULL;) {
        if (g_regex_match_simple("^trnd-[0-9a-f]{16}$", name, 0, 0)) {
            folder_remove(path_in(folder->path.text, "%s", name).text);
        }
    }
    g_clear_pointer(&listing, g_dir_close);
}

int backup_restore(const char *data_folder, const char *file, path_t *replaced, trnd_error_t *error)
{
    txn_t check = connect_to_ours(file, error);
    txn_disconnect(&check);
    if (check.ret != TRND_OK) {
        error->code = TRND_ERR_INPUT;
        trnd_error_prefix(error, "cannot restore %s: ", file);
        return TRND_ERR_INPUT;
    }

    data_folder_t folder = {.locks = -1};
    path_t scratch = {""};
    int ret = data_folder_open(&folder, data_folder, error);
    if (ret == TRND_OK) {
        ret = data_folder_occupy(&folder, error);
    }
    if (ret == TRND_OK) {
        ret = data_folder_start_writing(&folder, error);
    }
    if (ret == TRND_OK) {
        ret = folder_make_temporary(&scratch, folder.path.text, error);
    }
    const path_t copy = path_in(scratch.text, "restored");
    if (ret == TRND_OK) {
        ret = prepare_copy(file, copy.text, error);
    }
    if (ret == TRND_OK) {
        ret = set_aside(&folder, replaced, error);
    }
    if (ret == TRND_OK) {
        remove_job_folders(&folder);
        ret = file_install(copy.text, folder.database.text, error);
    }
    folder_remove(scratch.text);
    data_folder_close(&folder);
    return ret;
}
