#include "core/infer/witness.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

#include "core/measure/pearson.h"

enum {
    POWER_ROUNDS = 2
};

typedef struct {
    const trnd_network_t *network;
    trnd_matrix_t unit;
    trnd_regulon_patterns_t *patterns;
    trnd_matrix_t scratch; /* a row for each worker */
} patterning_t;

/* From every `step`th link: the signed mean of the targets, turned towards their first principal
 * component in case signs are missing or wrong. */
static void find_pattern(const trnd_matrix_t *unit, const trnd_link_t *links, size_t count,
                         size_t step, float *last, trnd_matrix_t pattern)
{
    const int samples = (int)unit->columns;
    for (int round = 0; round <= POWER_ROUNDS; round++) {
        cblas_scopy(samples, pattern.values, 1, last, 1);
        memset(pattern.values, 0, unit->columns * sizeof(float));
        for (size_t i = 0; i < count; i += step) {
            const float *gene = trnd_matrix_row(unit, links[i].target);
            const float sign = links[i].sign < 0 ? -1.0F : 1.0F;
            const float weight = round == 0 ? sign : cblas_sdot(samples, gene, 1, last, 1);
            cblas_saxpy(samples, weight, gene, 1, pattern.values, 1);
        }
        trnd_matrix_unit_rows(&pattern);
    }
}

static int find_patterns(void *shared, size_t regulator, size_t worker, trnd_context_t *context)
{
    (void)context;
    const patterning_t *work = shared;
    const trnd_link_t *links = trnd_regulon(work->network, regulator);
    const size_t size = trnd_regulon_size(work->network, regulator);
    float *scratch = trnd_matrix_row(&work->scratch, worker);
    find_pattern(&work->unit, links, size, 1, scratch,
                 trnd_matrix_rows(&work->patterns->whole, regulator, 1));
    for (size_t half = 0; half < 2 && half < size; half++) {
        find_pattern(&work->unit, links + half, size - half, 2, scratch,
                     trnd_matrix_rows(&work->patterns->halves[half], regulator, 1));
    }
    return TRND_OK;
}

int trnd_regulon_patterns(const trnd_study_t *study, trnd_arena_t *arena,
                          trnd_regulon_patterns_t *patterns, trnd_context_t *context)
{
    const size_t count = study->regulator_count;
    const size_t samples = study->expression.columns;
    *patterns = (trnd_regulon_patterns_t){
        trnd_matrix_new(arena, count, samples),
        {trnd_matrix_new(arena, count, samples), trnd_matrix_new(arena, count, samples)}};
    trnd_arena_t scratch = {0};
    patterning_t work = {&study->network, .patterns = patterns,
                         .scratch = trnd_matrix_new(&scratch, context->threads, samples)};
    int ret = trnd_arena_check(arena, &context->error);
    if (ret == TRND_OK) {
        ret = trnd_pearson_prepare(&study->expression, &scratch, &work.unit, context);
    }
    if (ret == TRND_OK) {
        ret = trnd_parallel_for(count, find_patterns, &work, context);
    }
    trnd_arena_free(&scratch);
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
