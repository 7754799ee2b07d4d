#include "server/daemon/submit.h"

#include "server/jobs/fields.h"
#include "server/jobs/input.h"
#include "server/store/queue.h"

static int load_names(store_t *store, item_ref_t item, trnd_input_t *parsed, trnd_error_t *error)
{
    blob_reader_t *reader;
    int ret = item_open_blob(store, item, INPUT_PARSED, &reader, error);
    if (ret == TRND_OK) {
        blob_burst(reader, true);
        FILE *file = blob_as_file(reader);
        ret = input_load(parsed, file, false, error);
        fclose(file);
    }
    blob_close(reader);
    return ret;
}

static int load_input(store_t *store, int64_t user, job_t *job, job_input_t *input)
{
    trnd_error_t *error = &job->context.error;
    const item_ref_t item = {user, input_collection_of(input->kind),
                             json_get_integer(job->params, input->param)};
    if (!json_is_integer(json_object_get(job->params, input->param))) {
        return TRND_FAIL_FIELD(error, input->param,
                               "`%s` must be a number: the id of one of your %s", input->param,
                               item.collection);
    }
    json_t *shown;
    int ret = input_show(store, item, &shown, error);
    if (ret == TRND_OK) {
        input->name = g_strdup(json_get_text(shown, "name"));
        g_strlcpy(input->sha256, json_get_text(shown, "sha256"), sizeof input->sha256);
        ret = load_names(store, item, &input->parsed, error);
    }
    json_decref(shown);
    return ret == TRND_ERR_NOT_FOUND
               ? TRND_FAIL_FIELD(error, input->param, "`%s`: %s", input->param, error->message)
               : ret;
}

/* Free `job` whatever the outcome. */
static int check(const daemon_t *daemon, const submission_t *submission, job_t *job,
                 trnd_error_t *error)
{
    const settings_t *settings = daemon->settings;
    int ret = job_init(job, submission->kind, submission->params);
    for (size_t i = 0; ret == TRND_OK && i < job->input_count; i++) {
        ret = load_input(daemon->store, submission->user, job, &job->inputs[i]);
    }
    if (ret == TRND_OK) {
        const size_t asked = job_count(job, "threads");
        job->context.threads = asked > 0 ? MIN(asked, settings->threads) : settings->threads;
        ret = job_check(job, settings->job_memory);
    }
    *error = job->context.error;
    return ret;
}

int submit_check(const daemon_t *daemon, const submission_t *submission, json_t **findings,
                 trnd_error_t *error)
{
    job_t job;
    const int ret = check(daemon, submission, &job, error);
    if (ret == TRND_OK) {
        *findings = json_pack("{so sI}", "summary", job_summary(&job), "memory",
                              (json_int_t)job_memory(&job));
    }
    job_free(&job);
    return ret;
}

static char *name_of(const submission_t *submission, const job_t *job)
{
    if (submission->name == NULL && job->input_count > 0) {
        return g_strdup_printf("%s on %s", job->kind->name, job->inputs[0].name);
    }
    return g_strdup(submission->name != NULL ? submission->name : job->kind->name);
}

int submit_job(const daemon_t *daemon, const submission_t *submission, json_t **job,
               trnd_error_t *error)
{
    job_t checked;
    int ret = check(daemon, submission, &checked, error);
    if (ret == TRND_OK) {
        ret = data_folder_check_room(store_folder(daemon->store), 0, error);
    }
    if (ret == TRND_OK) {
        char *name = name_of(submission, &checked);
        ret = queue_add(daemon->store, daemon_new_item(daemon, submission->user, name), &checked,
                        daemon->settings->quota_queued_jobs, job, error);
        g_free(name);
    }
    if (ret == TRND_OK) {
        pool_wake(daemon->pool);
    }
    job_free(&checked);
    return ret;
}
