#include "server/jobs/job.h"
#include "server/jobs/tables/comparison.h"
#include "server/jobs/tables/contrast.h"

enum {
    FEW_REPLICATES = 2, /* a side, at or below which the result carries a warning */
    FEW_SAMPLES = 4,    /* likewise, for activities without a contrast */
};

static const param_t params[] = {
    {"column", PARAM_TEXT,
     "The column of the sample table that holds the conditions; with several, a condition is their "
     "values joined by colons.",
     .list = true},
    {"test", PARAM_TEXT,
     "The samples of the condition of interest: their names, or their values in `column`.",
     .list = true},
    {"control", PARAM_TEXT, "The samples to compare those with, given in the same way.",
     .list = true},
    {"ratios", PARAM_BOOLEAN,
     "The expression table holds log ratios of test to control, in one column or one for each "
     "replicate.",
     .advanced = false},
    {"min_targets", PARAM_INTEGER, "The fewest measured targets from which to score a regulator.",
     .preset = "3", .least = 1, .most = 100000, .advanced = true},
    {0},
};

/* At most how many regulators have enough targets. */
static size_t count_scorable(const job_t *job)
{
    size_t count = 0;
    for (size_t regulator = 0; regulator < job->study.regulator_count; regulator++) {
        count += trnd_regulon_size(&job->study.network, regulator) >= job_count(job, "min_targets");
    }
    return count;
}

static int check(job_t *job)
{
    trnd_arena_t arena = {0};
    trnd_comparison_t comparison;
    int ret = comparison_from_job(job, &arena, &comparison);
    trnd_arena_free(&arena);
    if (ret == TRND_OK && count_scorable(job) == 0) {
        return TRND_FAIL_FIELD(&job->context.error, "min_targets",
                               "no regulator has %zu measured targets; lower `min_targets`",
                               job_count(job, "min_targets"));
    }
    return ret;
}

static size_t memory(const job_t *job)
{
    const trnd_study_t *study = &job->study;
    const size_t regulators = count_scorable(job);
    const size_t link_bytes = 160; /* a term, and a row of `targets` in a table that doubles */
    return trnd_footprint_fit_memory(regulators, study->gene_count, study->sample_count) +
           trnd_footprint_fit_memory(regulators, study->gene_count, 1) +
           study->gene_count * study->sample_count * sizeof(float) +
           study->network.link_count * link_bytes;
}

static void report_comparison(job_t *job, const trnd_comparison_t *comparison)
{
    trnd_report_t *report = &job->report;
    if (job->study.inputs.operons == NULL) {
        trnd_report_note(report, "No operons were given, so they were guessed from genes that "
                                 "follow each other by name and have the same regulators.");
    }
    if (!trnd_comparison_tests(comparison)) {
        trnd_report_note(report, "Nothing was compared: the activities are about each gene's mean. "
                                 "For a contrast give `test` and `control`, or `ratios` if the "
                                 "table holds log ratios of test to control.");
        if (comparison->tests <= FEW_SAMPLES) {
            trnd_report_warning(report, "With only %zu samples, `supported` is a rough guide.",
                                comparison->tests);
        }
        return;
    }
    for (size_t i = 0; i < comparison->controls + comparison->tests; i++) {
        trnd_report_item(report, i < comparison->controls ? "compared.control" : "compared.test",
                         job->study.samples[comparison->samples[i]]);
    }
    const size_t replicates =
        comparison->ratios ? comparison->tests : MIN(comparison->controls, comparison->tests);
    if (replicates == 1) {
        trnd_report_warning(report,
                            "One column of ratios has no replicates: q says that a regulator's "
                            "targets stand out in it, not that they would in another culture.");
    } else if (replicates <= FEW_REPLICATES) {
        trnd_report_warning(report,
                            "With only %zu replicates the power is low: a regulator with a high q "
                            "may well have changed.",
                            replicates);
    }
}

static int run(job_t *job)
{
    trnd_arena_t arena = {0};
    trnd_comparison_t comparison;
    trnd_contrast_t contrast;
    trnd_context_stage(&job->context, "activities");
    int ret = comparison_from_job(job, &arena, &comparison);
    if (ret == TRND_OK) {
        report_comparison(job, &comparison);
        ret = trnd_contrast(&job->study, &comparison, &arena, &contrast, &job->context);
    }
    if (ret == TRND_OK) {
        trnd_context_stage(&job->context, "tables");
        ret = contrast_add_tables(job, &comparison, &contrast);
    }
    trnd_arena_free(&arena);
    return ret;
}

const job_kind_t job_kind_activity = {
    .name = "activity",
    .question = "Which regulators changed?",
    .help = "Reads each regulator's activity from its known targets, and compares two conditions. "
            "It works from two replicates a side, or from log ratios; without a contrast it gives "
            "the activities in each sample.",
    .needs = JOB_EXPRESSION | JOB_NETWORK,
    .takes = JOB_OPERONS | JOB_GENES,
    .params = params,
    .check = check,
    .memory = memory,
    .run = run,
};
