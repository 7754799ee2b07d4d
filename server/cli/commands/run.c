/* trnd run: one job, from files to a folder of tables, with no daemon. */
#include <unistd.h>

#include "server/cli/command.h"
#include "server/cli/output.h"
#include "server/cli/source.h"
#include "server/cli/startup.h"
#include "server/export/format.h"
#include "server/jobs/fields.h"
#include "server/jobs/job.h"
#include "server/jobs/json.h"
#include "server/system/child.h"

enum {
    BAR_WIDTH = 30,
    MOST_OPTIONS = JOB_MOST_PARAMS + 8,
};

static const char CLEAR_LINE[] = "\r\033[K";

static void draw_progress(void *listener, const char *stage, double done)
{
    (void)listener;
    static const char full[BAR_WIDTH + 1] = "##############################";
    fprintf(stderr, "%s[%-*.*s] %3.0f%% %s", CLEAR_LINE, BAR_WIDTH, (int)(done * BAR_WIDTH), full,
            100 * done, stage);
}

static void print_kinds(FILE *stream)
{
    fputs("Usage: trnd run KIND --out DIR [OPTION]...\n\n"
          "Runs one job, and writes DIR/summary.json and a TSV file for each table.\n\n"
          "Kinds:\n",
          stream);
    for (const job_kind_t *const *kind = job_kinds; *kind != NULL; kind++) {
        fprintf(stream, "  %-12s %s\n", (*kind)->name, (*kind)->question);
    }
    fputs("\n`trnd run KIND --help` lists a kind's options.\n", stream);
}

static int parse(const job_kind_t *kind, int argc, char **argv, json_t **options,
                 trnd_error_t *error)
{
    param_t params[MOST_OPTIONS] = {
        {"out", PARAM_TEXT, "The folder to write the result to.", .required = true},
        {"export", PARAM_TEXT, "Write the main table in these formats too.",
         .choices = format_names, .list = true},
    };
    job_kind_params(kind, params + 2);
    source_add_options(params);
    char usage[64];
    g_snprintf(usage, sizeof usage, "run %s", kind->name);
    const command_syntax_t syntax = {.usage = usage, .help = kind->help, .params = params};
    return command_parse(&syntax, argc, argv, options, NULL, error);
}

/* A job, and the options that are the command's rather than the job's. */
typedef struct {
    job_t job;
    json_t *read_options;
    const char *folder;
    const json_t *exports;
    output_t output;
    json_t *summary;
} run_t;

static int read_input(void *shared, size_t index, size_t worker, trnd_context_t *context)
{
    (void)worker;
    run_t *run = shared;
    job_input_t *input = &run->job.inputs[index];
    const char *path = job_text(&run->job, input->param);
    input->name = g_path_get_basename(path);
    const source_t source = {
        path,           input->kind,  run->read_options, run->job.context.threads,
        &input->parsed, input->sha256};
    return source_read(&source, &context->error);
}

static int write_main_table(void *shared, trnd_context_t *context)
{
    run_t *run = shared;
    const job_table_t *first = run->job.tables;
    int ret = output_table(&run->output, first->name, &first->table, "tsv", context);
    for (size_t i = 0; ret == TRND_OK && i < json_array_size(run->exports); i++) {
        const char *format = json_string_value(json_array_get(run->exports, i));
        ret = output_table(&run->output, first->name, &first->table, format, context);
    }
    return ret;
}

static int write_other_tables(void *shared, trnd_context_t *context)
{
    run_t *run = shared;
    const job_table_t *tables = run->job.tables;
    int ret = TRND_OK;
    for (size_t i = 1; ret == TRND_OK && i < run->job.table_count; i++) {
        ret = output_table(&run->output, tables[i].name, &tables[i].table, "tsv", context);
    }
    return ret;
}

static int write_result(run_t *run, trnd_error_t *error)
{
    job_t *job = &run->job;
    trnd_context_stage(&job->context, "writing");
    int ret = trnd_parallel_pair(write_other_tables, write_main_table, run, &job->context);
    if (ret != TRND_OK) {
        return ret;
    }
    run->summary = job_summary(job);
    char *json = json_dumps(run->summary, JSON_STYLE | JSON_INDENT(2));
    char *line = g_strconcat(json, "\n", NULL);
    ret = json != NULL ? output_text(&run->output, "summary.json", line, error)
                       : TRND_FAIL_MEMORY(error);
    g_free(line);
    free(json);

    for (size_t i = 0; ret == TRND_OK && i < job->input_count; i++) {
        const char *path = job_text(job, job->inputs[i].param);
        if (output_replaces(&run->output, path)) {
            ret = TRND_FAIL_FIELD(error, "out",
                                  "the result would replace the input %s; "
                                  "give another folder as --out",
                                  path);
        }
    }
    return ret == TRND_OK ? output_finish(&run->output, error) : ret;
}

static void print_sentences(const json_t *sentences, const char *label, const char *source)
{
    size_t i;
    const json_t *sentence;
    json_array_foreach (sentences, i, sentence) {
        fprintf(stderr, "%s: %s%s%s\n", label, source, source[0] != '\0' ? ": " : "",
                json_string_value(sentence));
    }
}

static void print_result(const job_t *job, const json_t *summary, const char *folder)
{
    for (const job_input_t *input = job->inputs; input < job->inputs + job->input_count; input++) {
        const json_t *about = json_object_get(json_object_get(summary, "inputs"), input->param);
        print_sentences(json_object_get(json_object_get(about, "report"), "notes"), "note",
                        input->name);
    }
    print_sentences(json_object_get(summary, "notes"), "note", "");
    print_sentences(json_object_get(summary, "warnings"), "warning", "");
    for (const job_table_t *each = job->tables; each < job->tables + job->table_count; each++) {
        printf("%s/%s.tsv: %zu row%s\n", folder, each->name, each->table.row_count,
               each->table.row_count == 1 ? "" : "s");
    }
}

static int run_job(run_t *run)
{
    job_t *job = &run->job;
    job->progress = isatty(STDERR_FILENO) ? draw_progress : NULL;

    trnd_context_stage(&job->context, "reading");
    int ret = trnd_parallel_for(job->input_count, read_input, run, &job->context);
    if (ret == TRND_OK) {
        ret = job_check(job, machine_memory());
    }
    if (ret == TRND_OK) {
        ret = output_open(&run->output, run->folder, &job->context.error);
    }
    if (ret == TRND_OK) {
        ret = job_run(job);
    }
    if (ret == TRND_OK) {
        ret = write_result(run, &job->context.error);
    }

    if (job->progress != NULL) {
        fputs(CLEAR_LINE, stderr);
    }
    if (ret == TRND_OK) {
        print_result(job, run->summary, run->folder);
    }
    return ret;
}

static int run_kind(const job_kind_t *kind, const json_t *options, trnd_error_t *error)
{
    json_t *params = json_deep_copy(options);
    json_object_del(params, "out");
    json_object_del(params, "export");
    run_t run = {
        .read_options = source_take_options(params),
        .folder = json_find_text(options, "out"),
        .exports = json_object_get(options, "export"),
    };
    int ret = job_init(&run.job, kind->name, params);
    if (ret == TRND_OK) {
        ret = run_job(&run);
    }
    *error = run.job.context.error;
    json_decref(run.summary);
    output_free(&run.output);
    job_free(&run.job);
    json_decref(run.read_options);
    json_decref(params);
    return ret;
}

static int run_command(int argc, char **argv, trnd_error_t *error)
{
    if (argc < 2 || argv[1][0] == '-') {
        const bool asked = command_wants_help(argc, argv);
        print_kinds(asked ? stdout : stderr);
        return asked ? TRND_OK : TRND_FAIL(error, TRND_ERR_USAGE, "name the kind of job first");
    }
    startup_keep_heap();
    const job_kind_t *kind;
    json_t *options = NULL;
    int ret = job_kind_find(argv[1], &kind, error);
    if (ret == TRND_OK) {
        ret = parse(kind, argc - 1, argv + 1, &options, error);
    }
    if (ret == TRND_OK) {
        ret = run_kind(kind, options, error);
    }
    json_decref(options);
    return ret;
}

const command_t command_run = {"run", "Run one job on files, with no daemon", run_command};
