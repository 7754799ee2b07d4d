#include "server/jobs/pool/job_task.h"

#include "server/export/export.h"
#include "server/jobs/fields.h"
#include "server/jobs/pool/parse_task.h"
#include "server/jobs/pool/task.h"
#include "server/store/inputs.h"

static void print_progress(void *listener, const char *stage, double done)
{
    (void)listener;
    printf("%.3f %s\n", done, stage);
    fflush(stdout);
}

static int load_input(const char *folder, const json_t *order, job_input_t *input,
                      trnd_error_t *error)
{
    const json_t *about = json_object_get(json_object_get(order, "inputs"), input->param);
    input->name = g_strdup(json_get_text(about, "name"));
    g_strlcpy(input->sha256, json_get_text(about, "sha256"), sizeof input->sha256);

    FILE *file;
    int ret = file_open(&file, path_in(folder, JOB_TASK_INPUT, input->param).text, "r", error);
    if (ret == TRND_OK) {
        ret = input_load(&input->parsed, file, true, error);
        fclose(file);
    }
    return ret;
}

static int prepare(job_t *job, const char *folder, size_t threads)
{
    json_t *order;
    int ret = task_read_order(folder, &order, &job->context.error);
    if (ret == TRND_OK) {
        ret = job_init(job, json_get_text(order, "kind"), json_object_get(order, "params"));
    }
    if (ret == TRND_OK) {
        job->context.threads = threads;
        job->progress = print_progress;
        trnd_context_stage(&job->context, "reading");
    }
    for (size_t i = 0; ret == TRND_OK && i < job->input_count; i++) {
        ret = load_input(folder, order, &job->inputs[i], &job->context.error);
    }
    json_decref(order);
    return ret == TRND_OK ? job_check(job, 0) : ret;
}

static int do_part(job_t *job, const char *folder, size_t part)
{
    const path_t draft = path_in(folder, JOB_TASK_PART ".draft", part);
    int ret = job_run_part(job, part);
    if (ret == TRND_OK) {
        ret = task_write_table(draft.text, &job->parts, false, &job->context.error);
    }
    if (ret == TRND_OK) {
        ret = file_install(draft.text, path_in(folder, JOB_TASK_PART, part).text,
                           &job->context.error);
    }
    return ret;
}

static int load_part(job_t *job, const char *folder, size_t part)
{
    trnd_error_t *error = &job->context.error;
    trnd_table_t rows = {0};
    FILE *file;
    int ret = file_open(&file, path_in(folder, JOB_TASK_PART, part).text, "r", error);
    if (ret == TRND_OK) {
        ret = table_file_read(&rows, file, error);
        fclose(file);
    }
    if (ret == TRND_OK) {
        trnd_table_append(&job->parts, &rows);
        ret = trnd_table_check(&job->parts, error);
    }
    trnd_table_free(&rows);
    return ret;
}

/* Takes the way of an uploaded model, so that the two cannot differ. */
static int write_model(const trnd_table_t *model, const char *job_folder, trnd_error_t *error)
{
    const path_t folder = path_in(job_folder, JOB_TASK_MODEL);
    const path_t original = path_in(folder.text, INPUT_ORIGINAL);
    FILE *file = NULL;
    int ret = folder_make(folder.text, error);
    if (ret == TRND_OK) {
        ret = file_open(&file, original.text, "w", error);
    }
    if (ret == TRND_OK) {
        ret = export_write(model, "tsv", file, error);
    }
    ret = file_close(file, original.text, ret, error);
    if (ret == TRND_OK) {
        ret = parse_task_lay(folder.text, TRND_INPUT_MODEL, NULL, &TRND_DEFAULT_LIMITS, error);
    }
    return ret == TRND_OK ? parse_task_do(folder.text, error) : ret;
}

static int do_whole(job_t *job, const char *folder)
{
    trnd_error_t *error = &job->context.error;
    const bool has_parts = file_exists(path_in(folder, JOB_TASK_PART, (size_t)0).text);
    int ret = TRND_OK;
    for (size_t part = 0; ret == TRND_OK && has_parts && part < job_count_parts(job); part++) {
        ret = load_part(job, folder, part);
    }
    if (ret == TRND_OK) {
        ret = job_run(job);
    }
    trnd_context_stage(&job->context, "writing");
    for (size_t i = 0; ret == TRND_OK && i < job->table_count; i++) {
        const job_table_t *each = &job->tables[i];
        ret = task_write_table(path_in(folder, JOB_TASK_TABLE, each->name).text, &each->table, true,
                               error);
        if (ret == TRND_OK && g_str_equal(each->name, JOB_TASK_MODEL)) {
            ret = write_model(&each->table, folder, error);
        }
    }
    return ret;
}

static json_t *describe(job_t *job)
{
    json_t *summary = job_summary(job);
    json_t *tables = json_incref(json_object_get(summary, "tables"));
    json_object_del(summary, "tables");
    for (size_t i = 0; i < job->table_count; i++) {
        const trnd_table_t *table = &job->tables[i].table;
        json_object_set_new(json_array_get(tables, i), "formats",
                            export_formats(table->columns, table->column_count));
    }
    return json_pack("{so so}", "summary", summary, "tables", tables);
}

int job_task_do(const char *folder, size_t threads, size_t part, trnd_error_t *error)
{
    job_t job = {0};
    int ret = prepare(&job, folder, threads);
    if (ret == TRND_OK) {
        ret = part == JOB_TASK_WHOLE ? do_whole(&job, folder) : do_part(&job, folder, part);
    }
    *error = job.context.error;
    if (ret != TRND_OK || part == JOB_TASK_WHOLE) {
        json_t *outcome = ret == TRND_OK ? describe(&job) : NULL;
        ret = task_write_outcome(folder, ret, outcome, error);
        json_decref(outcome);
    }
    job_free(&job);
    return ret;
}
