#include "server/jobs/pool/task.h"

#include "server/export/table_file.h"
#include "server/jobs/fields.h"
#include "server/jobs/json.h"

enum {
    FORMAT_VERSION = 1
};

int task_write_order(const char *folder, json_t *order, trnd_error_t *error)
{
    json_object_set_new(order, "format", json_integer(FORMAT_VERSION));
    return file_write_json(path_in(folder, TASK_ORDER).text, order, error);
}

int task_read_order(const char *folder, json_t **order, trnd_error_t *error)
{
    const int ret = file_read_json(path_in(folder, TASK_ORDER).text, order, error);
    if (ret == TRND_OK && json_get_integer(*order, "format") != FORMAT_VERSION) {
        return TRND_FAIL(error, TRND_ERR_SYSTEM, "the task is from another version of trnd");
    }
    return ret;
}

int task_write_outcome(const char *folder, int ret, const json_t *outcome, trnd_error_t *error)
{
    json_t *failure = ret != TRND_OK ? json_pack("{so}", "error", json_from_error(error)) : NULL;
    ret = file_write_json(path_in(folder, TASK_OUTCOME).text, failure ? failure : outcome, error);
    json_decref(failure);
    return ret;
}

int task_read_outcome(const char *folder, json_t **outcome, trnd_error_t *error)
{
    int ret = file_read_json(path_in(folder, TASK_OUTCOME).text, outcome, error);
    if (ret == TRND_OK && json_object_get(*outcome, "error") != NULL) {
        ret = json_to_error(json_object_get(*outcome, "error"), error);
        g_clear_pointer(outcome, json_decref);
    }
    return ret;
}

int task_write_table(const char *path, const trnd_table_t *table, bool indexed, trnd_error_t *error)
{
    FILE *file;
    int ret = file_open(&file, path, "w", error);
    if (ret == TRND_OK) {
        ret = table_file_write(table, indexed, file, error);
    }
    return file_close(file, path, ret, error);
}
