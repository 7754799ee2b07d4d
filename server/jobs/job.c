#include "server/jobs/job.h"

#include <cblas.h>
#include <math.h>

#include "core/base/cpu.h"
#include "server/jobs/json.h"
#include "server/jobs/params.h"

enum {
    MEBIBYTE = 1 << 20,
    PROGRAM_BYTES = 64 * MEBIBYTE, /* code, libraries, names, and BLAS's buffer */
};

static const double SECONDS_BETWEEN_REPORTS = 0.1;

/* Stages */

static double now(void)
{
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

static void charge_stage(job_t *job, double time)
{
    if (job->stage != NULL) {
        job->stage->seconds += time - job->stage_started;
    }
    job->stage_started = time;
}

/* A stage that comes round again adds to its earlier time. */
static job_stage_t *stage_named(job_t *job, const char *name)
{
    for (size_t i = 0; i < job->stage_count; i++) {
        if (g_str_equal(job->stages[i].name, name)) {
            return &job->stages[i];
        }
    }
    g_assert(job->stage_count < JOB_MOST_STAGES);
    job->stages[job->stage_count].name = name;
    return &job->stages[job->stage_count++];
}

static void follow_progress(void *listener, const char *stage, double done)
{
    job_t *job = listener;
    const double time = now();
    const bool new_stage = job->stage == NULL || !g_str_equal(job->stage->name, stage);
    if (new_stage) {
        charge_stage(job, time);
        job->stage = stage_named(job, stage);
    }
    if (job->progress != NULL && (new_stage || time - job->last_told >= SECONDS_BETWEEN_REPORTS)) {
        job->last_told = time;
        job->progress(job->listener, stage, done);
    }
}

/* Before the run */

int job_init(job_t *job, const char *kind, const json_t *params)
{
    *job = (job_t){.context = {.threads = 1, .progress = follow_progress, .listener = job}};
    trnd_error_t *error = &job->context.error;
    int ret = job_kind_find(kind, &job->kind, error);
    if (ret != TRND_OK) {
        return ret;
    }
    param_t described[JOB_MOST_PARAMS];
    job_kind_params(job->kind, described);
    ret = params_check(described, params, &job->params, error);
    if (ret != TRND_OK) {
        return ret;
    }

    for (const param_t *param = described; param->name != NULL; param++) {
        if (param->type == PARAM_INPUT && job_has(job, param->name)) {
            g_assert(job->input_count < JOB_MOST_INPUTS);
            job->inputs[job->input_count++] = (job_input_t){param->name, .kind = param->input};
        }
    }
    const size_t threads = job_count(job, "threads");
    job->context.threads = threads > 0 ? threads : g_get_num_processors();
    job->context.seed = job_count(job, "seed");
    return TRND_OK;
}

static int check_input_kinds(job_t *job)
{
    for (const job_input_t *input = job->inputs; input < job->inputs + job->input_count; input++) {
        if (input->parsed.kind != input->kind) {
            return TRND_FAIL_FIELD(&job->context.error, input->param,
                                   "`%s` takes a file of %s, but %s was read as %s", input->param,
                                   trnd_input_kind_names[input->kind], input->name,
                                   trnd_input_kind_names[input->parsed.kind]);
        }
    }
    return TRND_OK;
}

static trnd_study_inputs_t study_inputs(const job_t *job)
{
    trnd_study_inputs_t inputs = {
        .expression = job_input(job, "expression"),
        .network = job_input(job, "network"),
        .more_links = job_input(job, "more_links"),
        .operons = job_input(job, "operons"),
        .genes = job_input(job, "genes"),
        .regulators = job_input(job, "regulators"),
        .samples = job_input(job, "samples"),
        .genome = job_input(job, "genome"),
        .batch_column = job_text(job, "centre_batches"),
        .replicate_column = job_text(job, "average_replicates"),
    };
    if (job_has(job, "evidence")) {
        inputs.least_evidence = (trnd_evidence_t)job_choice(job, "evidence");
    }
    unsigned kinds = 0;
    for (size_t i = 0; i < job_list_size(job, "regulator_kinds"); i++) {
        kinds |= 1U << job_list_choice(job, "regulator_kinds", i);
    }
    inputs.excluded_kinds = kinds != 0 ? ~kinds : 0;
    return inputs;
}

static int check_samples(job_t *job)
{
    const size_t samples = job->study.sample_count;
    const size_t fewest = job->kind->fewest_samples;
    if (samples < fewest) {
        return TRND_FAIL_FIELD(&job->context.error, "expression",
                               "%s takes at least %zu samples, and there are %zu; `activity` can "
                               "compare two conditions with fewer",
                               job->kind->name, fewest, samples);
    }
    if (2 * samples < 5 * fewest) {
        trnd_report_warning(&job->report,
                            "With only %zu samples the power is low: many genes look alike by "
                            "chance, and most true links will be missed.",
                            samples);
    }
    return TRND_OK;
}

/* A reason to doubt an input is a reason to doubt the result. */
static void inherit_warnings(job_t *job)
{
    for (const job_input_t *input = job->inputs; input < job->inputs + job->input_count; input++) {
        const trnd_table_t *facts = &input->parsed.report.facts;
        for (size_t row = 0; row < facts->row_count; row++) {
            if (g_str_equal(trnd_table_text(facts, row, TRND_REPORT_KEY), "warnings")) {
                trnd_report_warning(&job->report, "%s: %s", input->name,
                                    trnd_table_text(facts, row, TRND_REPORT_TEXT));
            }
        }
    }
}

size_t job_memory(const job_t *job)
{
    size_t bytes = PROGRAM_BYTES + (job->kind->memory != NULL ? job->kind->memory(job) : 0);
    for (const job_input_t *input = job->inputs; input < job->inputs + job->input_count; input++) {
        const trnd_table_t *table = &input->parsed.table;
        const trnd_matrix_t *values = &input->parsed.values;
        bytes += 2 * table->row_count * table->column_count * sizeof(trnd_cell_t);
        /* As read, as the study has them, and the marks of missing ones. */
        bytes += values->rows * values->columns * (2 * sizeof(float) + 1);
        /* The daemon loads only the report of a genome. */
        bytes += trnd_report_find_count(&input->parsed.report, "bases");
    }
    return bytes;
}

int job_check(job_t *job, size_t memory_limit)
{
    trnd_error_t *error = &job->context.error;
    trnd_context_stage(&job->context, "matching");
    inherit_warnings(job);
    int ret = check_input_kinds(job);
    if (ret == TRND_OK) {
        const trnd_study_inputs_t inputs = study_inputs(job);
        ret = trnd_study_match(&job->study, &inputs, &job->report, error);
    }
    if (ret == TRND_OK) {
        ret = check_samples(job);
    }
    if (ret == TRND_OK && job->kind->check != NULL) {
        ret = job->kind->check(job);
    }
    if (ret == TRND_OK && memory_limit > 0 && job_memory(job) > memory_limit) {
        ret = TRND_FAIL(
            error, TRND_ERR_LIMIT,
            "this job needs about %zu MiB, past the limit on memory of %zu MiB (job_memory_mb); "
            "give it fewer genes, samples or regulators, or raise the limit",
            job_memory(job) / MEBIBYTE, memory_limit / MEBIBYTE);
    }
    return ret;
}

size_t job_count_parts(const job_t *job)
{
    return job->kind->count_parts != NULL ? job->kind->count_parts(job) : 0;
}

/* The run */

static int run_parts(job_t *job, size_t first, size_t end)
{
    const int ret = job->kind->run_parts(job, first, end, &job->parts);
    return ret == TRND_OK ? trnd_table_check(&job->parts, &job->context.error) : ret;
}

int job_run_part(job_t *job, size_t part)
{
    const int ret = trnd_study_load(&job->study, &job->report, &job->context.error);
    return ret == TRND_OK ? run_parts(job, part, part + 1) : ret;
}

int job_run(job_t *job)
{
    trnd_error_t *error = &job->context.error;
    int ret = trnd_study_load(&job->study, &job->report, error);
    if (ret == TRND_OK && job_count_parts(job) > 0 && job->parts.column_count == 0) {
        ret = run_parts(job, 0, job_count_parts(job));
    }
    if (ret == TRND_OK) {
        ret = job->kind->run(job);
    }
    for (size_t i = 0; ret == TRND_OK && i < job->table_count; i++) {
        ret = trnd_table_check(&job->tables[i].table, error);
    }
    return ret == TRND_OK ? trnd_table_check(&job->report.facts, error) : ret;
}

trnd_table_t *job_add_table(job_t *job, const char *name, const char *help,
                            const trnd_column_t *columns, size_t column_count)
{
    g_assert(job->table_count < JOB_MOST_TABLES);
    job_table_t *added = &job->tables[job->table_count++];
    *added = (job_table_t){.name = name, .help = help};
    trnd_table_init(&added->table, columns, column_count);
    return &added->table;
}

void job_free(job_t *job)
{
    for (size_t i = 0; i < job->table_count; i++) {
        trnd_table_free(&job->tables[i].table);
    }
    trnd_table_free(&job->parts);
    trnd_report_free(&job->report);
    trnd_study_free(&job->study);
    for (size_t i = 0; i < job->input_count; i++) {
        trnd_input_free(&job->inputs[i].parsed);
        g_free(job->inputs[i].name);
    }
    json_decref(job->params);
    *job = (job_t){0};
}

/* The summary */

static json_t *summarise_inputs(const job_t *job)
{
    json_t *inputs = json_object();
    for (const job_input_t *input = job->inputs; input < job->inputs + job->input_count; input++) {
        json_object_set_new(inputs, input->param,
                            json_pack("{ss? ss so}", "name", input->name, "sha256", input->sha256,
                                      "report", json_from_report(&input->parsed.report)));
    }
    return inputs;
}

static json_t *summarise_tables(const job_t *job)
{
    json_t *tables = json_array();
    for (const job_table_t *each = job->tables; each < job->tables + job->table_count; each++) {
        json_t *columns = json_from_columns(each->table.columns, each->table.column_count);
        json_array_append_new(
            tables, json_pack("{ss ss sI so}", "name", each->name, "help", each->help, "rows",
                              (json_int_t)each->table.row_count, "columns", columns));
    }
    return tables;
}

static json_t *summarise_stages(job_t *job)
{
    json_t *seconds = json_object();
    double total = 0;
    charge_stage(job, now());
    for (const job_stage_t *stage = job->stages; stage < job->stages + job->stage_count; stage++) {
        json_object_set_new(seconds, stage->name, json_real(round(stage->seconds * 1e6) / 1e6));
        total += stage->seconds;
    }
    json_object_set_new(seconds, "total", json_real(round(total * 1e6) / 1e6));
    return seconds;
}

json_t *job_summary(job_t *job)
{
    json_t *summary = json_pack("{ss ss sO sI}", "kind", job->kind->name, "version", TRND_VERSION,
                                "params", job->params, "seed", (json_int_t)job->context.seed);
    json_object_update_missing_new(summary, json_from_report(&job->report));
    json_object_set_new(summary, "inputs", summarise_inputs(job));
    json_object_set_new(summary, "tables", summarise_tables(job));
    json_object_set_new(summary, "seconds", summarise_stages(job));
    /* The last digits of a result depend on which BLAS kernel ran. */
    json_object_set_new(summary, "machine",
                        json_pack("{sI ss ss}", "threads", (json_int_t)job->context.threads,
                                  "vectors", trnd_cpu_name(trnd_cpu_level()), "blas",
                                  openblas_get_corename()));
    return summary;
}
