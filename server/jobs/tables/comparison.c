#include "server/jobs/tables/comparison.h"

#include <string.h>

enum {
    FEWEST_REPLICATES = 2,
    MOST_EXAMPLES = 12,
};

/* Of a sample. A side's name is the parameter that lists it. */
typedef enum {
    NEITHER,
    CONTROL,
    TEST,
} side_t;

static const char *const side_names[] = {"", "control", "test"};

/* Sets labels[sample] to its cells in the chosen columns, joined by colons and kept in `texts`; or
 * to its name, if no column was chosen. */
static int label_samples(job_t *job, trnd_arena_t *arena, trnd_names_t *texts, const char **labels)
{
    const trnd_study_t *study = &job->study;
    const char **cells = TRND_NEW(arena, const char *, study->sample_count);
    int ret = trnd_arena_check(arena, &job->context.error);
    for (size_t sample = 0; ret == TRND_OK && sample < study->sample_count; sample++) {
        labels[sample] = study->samples[sample];
    }
    for (size_t i = 0; ret == TRND_OK && i < job_list_size(job, "column"); i++) {
        ret = trnd_study_sample_labels(study, job_list_text(job, "column", i), "column", cells,
                                       &job->context.error);
        for (size_t sample = 0; ret == TRND_OK && sample < study->sample_count; sample++) {
            char *label = i == 0 ? g_strdup(cells[sample])
                                 : g_strjoin(":", labels[sample], cells[sample], NULL);
            labels[sample] = trnd_names_keep(texts, label);
            g_free(label);
        }
    }
    return ret;
}

static int refuse_label(job_t *job, const char *const *labels, side_t side, const char *label)
{
    trnd_names_t distinct = {0};
    for (size_t sample = 0; sample < job->study.sample_count; sample++) {
        trnd_names_add(&distinct, labels[sample]);
    }
    GString *examples = g_string_new(NULL);
    for (uint32_t i = 0; i < MIN(distinct.count, MOST_EXAMPLES); i++) {
        g_string_append_printf(examples, "%s\"%s\"", i > 0 ? ", " : "",
                               trnd_names_text(&distinct, i));
    }
    const bool by_column = job_list_size(job, "column") > 0;
    const bool hint = !by_column && job->study.inputs.samples != NULL;
    const int ret = TRND_FAIL_FIELD(
        &job->context.error, side_names[side], "no sample %s \"%s\"%s; there are %s%s",
        by_column ? "has the value" : "is named", label,
        hint ? " (for a value of the sample table, give its `column`)" : "", examples->str,
        distinct.count > MOST_EXAMPLES ? " and more" : "");
    g_string_free(examples, TRUE);
    trnd_names_free(&distinct);
    return ret;
}

/* Marks the samples that a side's parameter lists. */
static int mark_side(job_t *job, const char *const *labels, side_t side, side_t *sides)
{
    const trnd_study_t *study = &job->study;
    const bool by_column = job_list_size(job, "column") > 0;
    for (size_t i = 0; i < job_list_size(job, side_names[side]); i++) {
        const char *label = job_list_text(job, side_names[side], i);
        const uint32_t named = by_column ? TRND_NONE : trnd_study_find_sample(study, label);
        bool found = false;
        for (size_t sample = 0; sample < study->sample_count; sample++) {
            if (by_column ? strcmp(labels[sample], label) != 0 : sample != named) {
                continue;
            }
            if (sides[sample] != NEITHER && sides[sample] != side) {
                return TRND_FAIL_FIELD(&job->context.error, side_names[side],
                                       "the sample \"%s\" is both a test and a control",
                                       study->samples[sample]);
            }
            sides[sample] = side;
            found = true;
        }
        if (!found) {
            return refuse_label(job, labels, side, label);
        }
    }
    return TRND_OK;
}

static int mark_sides(job_t *job, trnd_arena_t *arena, side_t *sides)
{
    trnd_names_t texts = {0};
    const char **labels = TRND_NEW(arena, const char *, job->study.sample_count);
    int ret = label_samples(job, arena, &texts, labels);
    for (side_t side = CONTROL; ret == TRND_OK && side <= TEST; side++) {
        ret = mark_side(job, labels, side, sides);
    }
    if (ret == TRND_OK && job_list_size(job, "test") == 0) {
        for (size_t sample = 0; sample < job->study.sample_count; sample++) {
            sides[sample] = TEST;
        }
    }
    trnd_names_free(&texts);
    return ret;
}

static int check_request(job_t *job)
{
    trnd_error_t *error = &job->context.error;
    const bool test = job_list_size(job, "test") > 0;
    const bool control = job_list_size(job, "control") > 0;
    if (!test && (control || job_list_size(job, "column") > 0)) {
        return TRND_FAIL_FIELD(error, "test", "say which samples are the `test`");
    }
    if (test && !control && !job_boolean(job, "ratios")) {
        return TRND_FAIL_FIELD(error, "control",
                               "say which samples are the `control`, or set `ratios` if the table "
                               "holds log ratios to it");
    }
    return TRND_OK;
}

static int check_sizes(job_t *job, const trnd_comparison_t *comparison)
{
    trnd_error_t *error = &job->context.error;
    if (comparison->controls > 0 &&
        MIN(comparison->controls, comparison->tests) < FEWEST_REPLICATES) {
        return TRND_FAIL_FIELD(error, comparison->tests < FEWEST_REPLICATES ? "test" : "control",
                               "a contrast needs at least %d samples a side, and this has %zu test "
                               "and %zu control; with no replicates, give their log ratio as a "
                               "table and set `ratios`",
                               FEWEST_REPLICATES, comparison->tests, comparison->controls);
    }
    if (!comparison->ratios && comparison->tests < FEWEST_REPLICATES) {
        return TRND_FAIL_FIELD(error, "expression",
                               "activities need at least %d samples; if the one column holds log "
                               "ratios, set `ratios`",
                               FEWEST_REPLICATES);
    }
    return TRND_OK;
}

/* Counts the batches, and refuses if centring them would take the contrast away. */
static int count_batches(job_t *job, trnd_arena_t *arena, trnd_comparison_t *comparison)
{
    trnd_error_t *error = &job->context.error;
    const char **labels = TRND_NEW(arena, const char *, job->study.sample_count);
    int ret = trnd_arena_check(arena, error);
    if (ret == TRND_OK) {
        ret = trnd_study_sample_labels(&job->study, job->study.inputs.batch_column,
                                       "centre_batches", labels, error);
    }
    trnd_names_t batches = {0};
    uint32_t control_batches = 0;
    bool shared = false;
    for (size_t i = 0; ret == TRND_OK && i < comparison->controls + comparison->tests; i++) {
        const uint32_t batch = trnd_names_add(&batches, labels[comparison->samples[i]]);
        if (i < comparison->controls) {
            control_batches = batches.count;
        } else {
            shared |= batch < control_batches;
        }
    }
    comparison->batches = batches.count;
    trnd_names_free(&batches);
    if (ret == TRND_OK && !shared) {
        return TRND_FAIL_FIELD(error, "centre_batches",
                               "no batch holds both test and control samples, so centring the "
                               "batches would remove the very change that is asked for");
    }
    return ret;
}

int comparison_from_job(job_t *job, trnd_arena_t *arena, trnd_comparison_t *comparison)
{
    const size_t count = job->study.sample_count;
    side_t *sides = TRND_NEW(arena, side_t, count);
    uint32_t *samples = TRND_NEW(arena, uint32_t, count);
    *comparison =
        (trnd_comparison_t){.samples = samples, .fewest_targets = job_count(job, "min_targets")};
    int ret = check_request(job);
    if (ret == TRND_OK) {
        ret = mark_sides(job, arena, sides);
    }
    if (ret != TRND_OK) {
        return ret;
    }
    for (side_t side = CONTROL; side <= TEST; side++) {
        for (uint32_t sample = 0; sample < count; sample++) {
            if (sides[sample] == side) {
                samples[comparison->controls + comparison->tests] = sample;
                ++*(side == CONTROL ? &comparison->controls : &comparison->tests);
            }
        }
    }
    comparison->ratios = comparison->controls == 0 && job_boolean(job, "ratios");
    ret = check_sizes(job, comparison);
    if (ret == TRND_OK && job->study.inputs.batch_column != NULL &&
        trnd_comparison_tests(comparison)) {
        ret = count_batches(job, arena, comparison);
    }
    return ret;
}
