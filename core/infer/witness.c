#include "core/infer/witness.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

#include "core/measure/pearson.h"

enum {
    POWER_ROUNDS = 2,
    GENES_PER_TASK = 256,
};

/* What makes a gene's values a unit row, which saves a copy of them all. */
typedef struct {
    float mean;
    float scale;
} scaling_t;

typedef struct {
    const trnd_study_t *study;
    scaling_t *scalings; /* by gene */
    trnd_regulon_patterns_t *patterns;
} patterning_t;

static int scale_range(void *shared, size_t first, size_t end, size_t worker,
                       trnd_context_t *context)
{
    (void)worker;
    const patterning_t *work = shared;
    trnd_arena_t arena = {0};
    trnd_matrix_t row = trnd_matrix_new(&arena, 1, work->study->expression.columns);
    const int ret = trnd_arena_check(&arena, &context->error);
    for (size_t gene = first; ret == TRND_OK && gene < end; gene++) {
        const float *values = trnd_matrix_row(&work->study->expression, gene);
        memcpy(row.values, values, row.columns * sizeof(float));
        trnd_matrix_centre_rows(&row);
        const float length = sqrtf(cblas_sdot((int)row.columns, row.values, 1, row.values, 1));
        work->scalings[gene] = (scaling_t){values[0] - row.values[0], length > 0 ? 1 / length : 0};
    }
    trnd_arena_free(&arena);
    return ret;
}

/* From every `step`th link: the signed mean of the targets, turned towards their first principal
 * component in case signs are missing or wrong. */
static void find_pattern(const patterning_t *work, const trnd_link_t *links, size_t count,
                         size_t step, const trnd_matrix_t *scratch, float *found)
{
    const size_t samples = scratch->columns;
    trnd_matrix_t pattern = trnd_matrix_rows(scratch, 0, 1);
    float *last = trnd_matrix_row(scratch, 1);
    for (int round = 0; round <= POWER_ROUNDS; round++) {
        memcpy(last, pattern.values, samples * sizeof(float));
        memset(pattern.values, 0, samples * sizeof(float));
        for (size_t i = 0; i < count; i += step) {
            const float *gene = trnd_matrix_row(&work->study->expression, links[i].target);
            const scaling_t scaling = work->scalings[links[i].target];
            const float sign = links[i].sign < 0 ? -1.0F : 1.0F;
            const float weight =
                round == 0 ? sign : scaling.scale * cblas_sdot((int)samples, gene, 1, last, 1);
#pragma omp simd
            for (size_t sample = 0; sample < samples; sample++) {
                pattern.values[sample] += weight * scaling.scale * (gene[sample] - scaling.mean);
            }
        }
        trnd_matrix_centre_rows(&pattern);
        trnd_matrix_unit_rows(&pattern);
    }
    memcpy(found, pattern.values, samples * sizeof(float));
}

static int find_patterns(void *shared, size_t regulator, size_t worker, trnd_context_t *context)
{
    (void)worker;
    const patterning_t *work = shared;
    const trnd_link_t *links = trnd_regulon(&work->study->network, regulator);
    const size_t size = trnd_regulon_size(&work->study->network, regulator);
    trnd_arena_t arena = {0};
    const trnd_matrix_t scratch = trnd_matrix_new(&arena, 2, work->study->expression.columns);
    const int ret = trnd_arena_check(&arena, &context->error);
    if (ret == TRND_OK) {
        find_pattern(work, links, size, 1, &scratch,
                     trnd_matrix_row(&work->patterns->whole, regulator));
    }
    for (size_t half = 0; ret == TRND_OK && half < 2 && half < size; half++) {
        find_pattern(work, links + half, size - half, 2, &scratch,
                     trnd_matrix_row(&work->patterns->halves[half], regulator));
    }
    trnd_arena_free(&arena);
    return ret;
}

int trnd_regulon_patterns(const trnd_study_t *study, trnd_arena_t *arena,
                          trnd_regulon_patterns_t *patterns, trnd_context_t *context)
{
    const size_t count = study->regulator_count;
    const size_t samples = study->expression.columns;
    *patterns = (trnd_regulon_patterns_t){
        trnd_matrix_new(arena, count, samples),
        {trnd_matrix_new(arena, count, samples), trnd_matrix_new(arena, count, samples)}};
    patterning_t work = {study, TRND_NEW(arena, scaling_t, study->gene_count), patterns};
    int ret = trnd_arena_check(arena, &context->error);
    if (ret == TRND_OK) {
        ret = trnd_parallel_ranges(study->gene_count, GENES_PER_TASK, scale_range, &work, context);
    }
    if (ret == TRND_OK) {
        ret = trnd_parallel_for(count, find_patterns, &work, context);
    }
    return ret;
}

double trnd_regulon_coherence(const trnd_study_t *study, const trnd_regulon_patterns_t *patterns,
                              size_t regulator, double *p)
{
    if (trnd_regulon_size(&study->network, regulator) < 2) {
        return *p = NAN;
    }
    const size_t samples = patterns->whole.columns;
    const double correlation =
        trnd_pearson(trnd_matrix_row(&patterns->halves[0], regulator),
                     trnd_matrix_row(&patterns->halves[1], regulator), samples);
    *p = trnd_pearson_p(correlation, samples);
    return fabs(correlation);
}

const float *trnd_regulon_witness(const trnd_study_t *study,
                                  const trnd_regulon_patterns_t *patterns, size_t regulator,
                                  size_t gene)
{
    const trnd_link_t *known = trnd_network_find(&study->network, regulator, gene);
    if (trnd_regulon_size(&study->network, regulator) < (known == NULL ? 1U : 2U)) {
        return NULL;
    }
    if (known == NULL) {
        return trnd_matrix_row(&patterns->whole, regulator);
    }
    const size_t half = (size_t)(known - trnd_regulon(&study->network, regulator)) % 2;
    return trnd_matrix_row(&patterns->halves[1 - half], regulator);
}
