/* The study's expression. Until the last step a missing value is NAN, and no mean counts it. */
#include <math.h>
#include <string.h>

#include "core/read/match.h"

typedef struct {
    double sum;
    size_t count;
} mean_t;

static void mean_add(mean_t *mean, double value)
{
    if (!isnan(value)) {
        mean->sum += value;
        mean->count++;
    }
}

static double mean_value(mean_t mean)
{
    return mean.count > 0 ? mean.sum / (double)mean.count : NAN;
}

static double mean_of(const float *values, size_t count)
{
    mean_t mean = {0};
    for (size_t i = 0; i < count; i++) {
        mean_add(&mean, values[i]);
    }
    return mean_value(mean);
}

/* Probes differ in brightness, so it is their departures from their own means that are averaged:
 * a sample then does not jump when one of its probes is missing. */
static void average_probes(const trnd_matrix_t *input, const uint32_t *rows, size_t count,
                           mean_t *means, float *values)
{
    mean_t level = {0};
    memset(means, 0, input->columns * sizeof *means);
    for (size_t i = 0; i < count; i++) {
        const float *probe = trnd_matrix_row(input, rows[i]);
        const double own_level = mean_of(probe, input->columns);
        mean_add(&level, own_level);
        for (size_t column = 0; column < input->columns; column++) {
            mean_add(&means[column], probe[column] - own_level);
        }
    }
    for (size_t column = 0; column < input->columns; column++) {
        values[column] = (float)(mean_value(level) + mean_value(means[column]));
    }
}

static void find_group_means(const float *values, const uint32_t *group_of, size_t count,
                             mean_t *means)
{
    memset(means, 0, count * sizeof *means);
    for (size_t i = 0; i < count; i++) {
        mean_add(&means[group_of[i]], values[i]);
    }
}

static void load_gene(const trnd_study_t *study, size_t gene, mean_t *means, float *values)
{
    const trnd_match_t *match = study->match;
    const trnd_matrix_t *input = &study->inputs.expression->values;
    const uint32_t *rows = match->rows + match->first_row[gene];
    const size_t probes = match->first_row[gene + 1] - match->first_row[gene];
    if (probes == 1) {
        memcpy(values, trnd_matrix_row(input, rows[0]), input->columns * sizeof *values);
    } else {
        average_probes(input, rows, probes, means, values);
    }

    if (match->batch_of_column != NULL) {
        const double level = mean_of(values, input->columns);
        find_group_means(values, match->batch_of_column, input->columns, means);
        for (size_t column = 0; column < input->columns; column++) {
            values[column] += (float)(level - mean_value(means[match->batch_of_column[column]]));
        }
    }
    if (study->sample_count < input->columns) {
        find_group_means(values, match->sample_of_column, input->columns, means);
        for (size_t sample = 0; sample < study->sample_count; sample++) {
            values[sample] = (float)mean_value(means[sample]);
        }
    }
}

static void fill_missing(trnd_study_t *study)
{
    for (size_t gene = 0; gene < study->gene_count; gene++) {
        float *values = trnd_matrix_row(&study->expression, gene);
        uint8_t *missing = study->missing + gene * study->sample_count;
        const float mean = (float)mean_of(values, study->sample_count);
        for (size_t sample = 0; sample < study->sample_count; sample++) {
            missing[sample] = (uint8_t)(isnan(values[sample]) != 0);
            values[sample] = missing[sample] ? mean : values[sample];
        }
    }
}

static size_t count_missing(const float *values, size_t count)
{
    uint32_t missing = 0; /* narrow, so that the loop is vectorised */
    for (size_t i = 0; i < count; i++) {
        missing += isnan(values[i]) != 0;
    }
    return missing;
}

/* Whether the input's values are the study's as they stand, which is the usual case. */
static bool needs_no_change(const trnd_study_t *study)
{
    const trnd_matrix_t *input = &study->inputs.expression->values;
    bool same = study->gene_count == input->rows && study->sample_count == input->columns &&
                study->match->batch_of_column == NULL;
    for (size_t gene = 0; same && gene < study->gene_count; gene++) {
        same = study->match->rows[gene] == gene &&
               count_missing(trnd_matrix_row(input, gene), input->columns) == 0;
    }
    return same;
}

int trnd_study_load(trnd_study_t *study, trnd_report_t *report, trnd_error_t *error)
{
    if (study->inputs.expression == NULL) {
        return TRND_OK;
    }
    if (needs_no_change(study)) {
        study->expression = study->inputs.expression->values;
        return TRND_OK;
    }
    const size_t columns = study->inputs.expression->values.columns;
    study->expression = trnd_matrix_new(&study->arena, study->gene_count, study->sample_count);
    mean_t *means = TRND_NEW(&study->arena, mean_t, columns);
    float *values = TRND_NEW(&study->arena, float, columns);
    size_t missing = 0;
    for (size_t gene = 0; !study->arena.failed && gene < study->gene_count; gene++) {
        load_gene(study, gene, means, values);
        memcpy(trnd_matrix_row(&study->expression, gene), values,
               study->sample_count * sizeof *values);
        missing += count_missing(values, study->sample_count);
    }
    if (missing > 0) {
        study->missing = trnd_arena_alloc(&study->arena, study->gene_count, study->sample_count);
    }
    const int ret = trnd_arena_check(&study->arena, error);
    if (ret == TRND_OK && missing > 0) {
        fill_missing(study);
        trnd_report_count(report, "matched.missing_values", missing);
        trnd_report_note(
            report,
            "%zu missing value%s no evidence either way: where a method needs a number, "
            "the gene's mean stands in.",
            missing, missing == 1 ? " is" : "s are");
    }
    return ret;
}

trnd_matrix_t trnd_study_operon_means(const trnd_study_t *study, trnd_arena_t *arena)
{
    /* Where each gene is an operon, they are in the same order. */
    if (study->operon_count == study->gene_count) {
        return study->expression;
    }
    const trnd_matrix_t means = trnd_matrix_new(arena, study->operon_count, study->sample_count);
    for (size_t index = 0; !arena->failed && index < study->operon_count; index++) {
        const trnd_operon_t *operon = &study->operons[index];
        float *mean = trnd_matrix_row(&means, index);
        for (size_t i = 0; i < operon->gene_count; i++) {
            const float *values = trnd_matrix_row(&study->expression, operon->genes[i]);
            for (size_t sample = 0; sample < study->sample_count; sample++) {
                mean[sample] += values[sample] / (float)operon->gene_count;
            }
        }
    }
    return means;
}
