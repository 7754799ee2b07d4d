#include "server/jobs/pool/job_folder.h"

#include "server/jobs/fields.h"
#include "server/jobs/pool/job_task.h"
#include "server/jobs/pool/task.h"
#include "server/store/queue.h"

int job_folder_lay(store_t *store, const char *folder, json_t *order, trnd_error_t *error)
{
    if (file_exists(path_in(folder, TASK_ORDER).text)) {
        return TRND_OK;
    }
    int ret = folder_make(folder, error);
    const char *param;
    const json_t *input;
    json_object_foreach (json_object_get(order, "inputs"), param, input) {
        if (ret == TRND_OK) {
            ret = queue_save_input(store, json_get_integer(input, "id"),
                                   path_in(folder, JOB_TASK_INPUT, param).text, error);
        }
    }
    return ret == TRND_OK ? task_write_order(folder, order, error) : ret;
}

static int draft_model(store_t *store, const char *job_folder, input_draft_t *model,
                       trnd_error_t *error)
{
    const path_t folder = path_in(job_folder, JOB_TASK_MODEL);
    const int ret = task_read_outcome(folder.text, &model->facts, error);
    return ret == TRND_OK ? input_draft_blobs(store, model, folder.text, error) : ret;
}

int job_folder_collect(store_t *store, const char *folder, int64_t job, int64_t quota,
                       trnd_error_t *error)
{
    json_t *outcome;
    int ret = task_read_outcome(folder, &outcome, error);
    job_results_t results = {.summary = json_object_get(outcome, "summary"),
                             .tables = json_object_get(outcome, "tables")};
    for (size_t i = 0; ret == TRND_OK && i < json_array_size(results.tables); i++) {
        const char *name = json_get_text(json_array_get(results.tables, i), "name");
        ret = blob_draft(store, &results.blobs, name, path_in(folder, JOB_TASK_TABLE, name).text,
                         error);
        if (ret == TRND_OK && g_str_equal(name, JOB_TASK_MODEL)) {
            ret = draft_model(store, folder, &results.model, error);
        }
    }
    if (ret == TRND_OK) {
        ret = queue_succeed(store, job, &results, quota, error);
    }
    if (ret != TRND_OK) {
        blobs_discard(store, &results.blobs);
        blobs_discard(store, &results.model.blobs);
    }
    json_decref(results.model.facts);
    json_decref(outcome);
    return ret;
}
