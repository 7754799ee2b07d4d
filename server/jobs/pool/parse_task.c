#include "server/jobs/pool/parse_task.h"

#include "server/jobs/fields.h"
#include "server/jobs/json.h"
#include "server/jobs/pool/task.h"
#include "server/store/inputs.h"

int parse_task_lay(const char *folder, trnd_input_kind_t kind, const json_t *options,
                   const trnd_limits_t *limits, trnd_error_t *error)
{
    json_t *order =
        json_pack("{si sO? sI sI sI sI}", "kind", (int)kind, "options", options, "file_bytes",
                  (json_int_t)limits->file_bytes, "genes", (json_int_t)limits->genes, "samples",
                  (json_int_t)limits->samples, "links", (json_int_t)limits->links);
    const int ret = task_write_order(folder, order, error);
    json_decref(order);
    return ret;
}

static int read_original(const char *folder, trnd_input_t *input, char sha256[JOB_HASH_SIZE],
                         trnd_error_t *error)
{
    json_t *order;
    int ret = task_read_order(folder, &order, error);
    if (ret == TRND_OK) {
        const trnd_limits_t limits = {
            .file_bytes = json_get_count(order, "file_bytes"),
            .genes = json_get_count(order, "genes"),
            .samples = json_get_count(order, "samples"),
            .links = json_get_count(order, "links"),
        };
        ret = input_read(input, path_in(folder, INPUT_ORIGINAL).text,
                         (trnd_input_kind_t)json_get_count(order, "kind"),
                         json_object_get(order, "options"), &limits, sha256, error);
    }
    json_decref(order);
    return ret;
}

static int write_parsed(const char *folder, const trnd_input_t *input, trnd_error_t *error)
{
    const path_t path = path_in(folder, INPUT_PARSED);
    FILE *file;
    int ret = file_open(&file, path.text, "w", error);
    if (ret == TRND_OK) {
        ret = input_save(input, file, error);
    }
    return file_close(file, path.text, ret, error);
}

static json_t *describe(const trnd_input_t *input, const char *sha256)
{
    const bool has_samples = input->kind == TRND_INPUT_EXPRESSION;
    return json_pack("{ss ss sI so? so}", "kind", trnd_input_kind_names[input->kind], "sha256",
                     sha256, "rows", (json_int_t)input->table.row_count, "samples",
                     has_samples ? json_integer((json_int_t)input->values.columns) : NULL, "report",
                     json_from_report(&input->report));
}

int parse_task_do(const char *folder, trnd_error_t *error)
{
    trnd_input_t input = {0};
    char sha256[JOB_HASH_SIZE];
    int ret = read_original(folder, &input, sha256, error);
    if (ret == TRND_OK) {
        ret = write_parsed(folder, &input, error);
    }
    if (ret == TRND_OK && input.kind != TRND_INPUT_EXPRESSION) {
        ret = task_write_table(path_in(folder, INPUT_TABLE).text, &input.table, true, error);
    }
    json_t *outcome = ret == TRND_OK ? describe(&input, sha256) : NULL;
    ret = task_write_outcome(folder, ret, outcome, error);
    json_decref(outcome);
    trnd_input_free(&input);
    return ret;
}
