/* A list of links is picked from up to millions of pairs, so its test must hold far out in the
 * tail, for few samples, and for genes with outliers or many ties. The gene's values are replaced,
 * in their order, by a sorted draw from the normal distribution. Under the null that is a draw of
 * independent normal values, and Student's test of its correlation with any witness is exact. */
#include "core/infer/support.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>
#include <gsl/gsl_sort_float.h>

#include "core/base/random.h"
#include "core/measure/pearson.h"
#include "core/measure/rank.h"
#include "core/measure/significance.h"

enum {
    DRAWS = 32, /* which the genes take in turn: each test is exact even if they share */
    ITEMS_PER_TASK = 64,
};

typedef struct {
    trnd_support_t *support;
    const trnd_study_t *study;
    const trnd_shortlist_t *list;
    const float *const *witnesses;

    uint32_t *unprepared; /* genes */
    uint64_t *sorting;    /* for each worker */
    uint32_t *order;

    /* By link */
    double *p;
    double *strength; /* Fisher's z of the correlation's size */
    double *error;    /* the standard error of that */
    double *family_p;
    double *family_q;
} testing_t;

static int support_init(trnd_support_t *support, const trnd_matrix_t *expression,
                        trnd_arena_t *arena, trnd_context_t *context)
{
    trnd_matrix_t *draws = &support->draws;
    *draws = trnd_matrix_new(arena, DRAWS, expression->columns);
    support->normal = trnd_matrix_new(arena, expression->rows, expression->columns);
    support->prepared = TRND_NEW(arena, bool, expression->rows);
    gsl_rng *random = trnd_random_new(arena, context->seed, 0);
    const int ret = trnd_arena_check(arena, &context->error);
    if (ret != TRND_OK) {
        return ret;
    }
    for (size_t row = 0; row < DRAWS; row++) {
        float *draw = trnd_matrix_row(draws, row);
        for (size_t i = 0; i < draws->columns; i++) {
            draw[i] = (float)gsl_ran_gaussian_ziggurat(random, 1);
        }
        gsl_sort_float(draw, 1, draws->columns);
    }
    trnd_matrix_centre_rows(draws);
    trnd_matrix_unit_rows(draws);
    return TRND_OK;
}

static int prepare_range(void *shared, size_t first, size_t end, size_t worker,
                         trnd_context_t *context)
{
    const testing_t *testing = shared;
    const trnd_matrix_t *expression = &testing->study->expression;
    const size_t samples = expression->columns;
    uint32_t *order = testing->order + worker * samples;
    for (size_t i = first; i < end; i++) {
        const uint32_t gene = testing->unprepared[i];
        trnd_rank_order(trnd_matrix_row(expression, gene), samples,
                        trnd_random_mix(~context->seed, gene),
                        testing->sorting + 2 * worker * samples, order);
        const float *draw = trnd_matrix_row(&testing->support->draws, gene % DRAWS);
        float *normal = trnd_matrix_row(&testing->support->normal, gene);
        for (size_t rank = 0; rank < samples; rank++) {
            normal[order[rank]] = draw[rank];
        }
    }
    return TRND_OK;
}

static int prepare_targets(testing_t *testing, trnd_context_t *context)
{
    size_t count = 0;
    for (size_t i = 0; i < testing->list->count; i++) {
        const uint32_t gene = testing->list->links[i].target;
        if (!testing->support->prepared[gene]) {
            testing->support->prepared[gene] = true;
            testing->unprepared[count++] = gene;
        }
    }
    return trnd_parallel_ranges(count, ITEMS_PER_TASK, prepare_range, testing, context);
}

static void test_link(const testing_t *testing, size_t link)
{
    const size_t samples = testing->support->normal.columns;
    const float *witness = testing->witnesses[link];
    const float *gene =
        trnd_matrix_row(&testing->support->normal, testing->list->links[link].target);
    float squares = 0;
    float product = 0;
#pragma omp simd reduction(+ : squares, product)
    for (size_t i = 0; i < samples; i++) {
        squares += witness[i] * witness[i];
        product += witness[i] * gene[i];
    }
    const float scale = squares > 0 ? 1 / sqrtf(squares) : 0;
    const float correlation = CLAMP(product * scale, -0.999999F, 0.999999F);

    /* The jackknife's variance comes from how much each sample sways the correlation. */
    float variance = 0;
#pragma omp simd reduction(+ : variance)
    for (size_t i = 0; i < samples; i++) {
        const float x = witness[i] * scale;
        const float sway = x * gene[i] - correlation * (x * x + gene[i] * gene[i]) / 2;
        variance += sway * sway;
    }
    testing->p[link] = trnd_pearson_p(correlation, samples);
    testing->strength[link] = atanhf(fabsf(correlation));
    testing->error[link] = sqrtf(variance) / (1 - correlation * correlation);
}

static int test_range(void *shared, size_t first, size_t end, size_t worker,
                      trnd_context_t *context)
{
    (void)worker;
    (void)context;
    const testing_t *testing = shared;
    for (size_t link = first; link < end; link++) {
        testing->p[link] = testing->support->q[link] = testing->support->stability[link] = NAN;
        if (testing->witnesses[link] != NULL) {
            test_link(testing, link);
        }
    }
    return TRND_OK;
}

/* Judges the known links or the new ones: together, the many true known links would let false new
 * ones through. All other pairs count as tests that failed, which errs on the safe side. */
static int judge(const testing_t *testing, bool known, size_t pairs, trnd_error_t *error)
{
    const trnd_shortlist_t *list = testing->list;
    double tests = 0;
    for (size_t i = 0; i < list->count; i++) {
        const trnd_link_t *link = trnd_network_find(
            &testing->study->network, list->links[i].regulator, list->links[i].target);
        testing->family_p[i] = (link != NULL) == known ? testing->p[i] : NAN;
        tests += !isnan(testing->family_p[i]);
    }
    const int ret =
        trnd_false_discovery_rates(testing->family_p, list->count, testing->family_q, error);
    if (ret != TRND_OK || tests == 0) {
        return ret;
    }
    double passed = 0;
    for (size_t i = 0; i < list->count; i++) {
        testing->family_q[i] *= (double)pairs / tests;
        passed += testing->family_q[i] <= TRND_SUPPORT_CUTOFF;
    }
    const double freedom = (double)testing->support->normal.columns - 2;
    const double passing_p = TRND_SUPPORT_CUTOFF * MAX(passed, 1) / (double)pairs;
    const double passing = asinh(gsl_cdf_tdist_Qinv(passing_p / 2, freedom) / sqrt(freedom));
    for (size_t i = 0; i < list->count; i++) {
        if (!isnan(testing->family_p[i])) {
            const double margin = (testing->strength[i] - passing) / testing->error[i];
            testing->support->q[i] = MIN(testing->family_q[i], 1);
            testing->support->stability[i] = round(100 * gsl_cdf_ugaussian_P(margin)) / 100;
        }
    }
    return TRND_OK;
}

int trnd_support_links(trnd_support_t *support, const trnd_study_t *study,
                       const trnd_shortlist_t *list, const float *const *witnesses, size_t pairs,
                       trnd_arena_t *arena, trnd_context_t *context)
{
    const size_t room = context->threads * study->expression.columns;
    trnd_arena_t scratch = {0};
    testing_t testing = {
        .support = support,
        .study = study,
        .list = list,
        .witnesses = witnesses,
        .unprepared = TRND_NEW(&scratch, uint32_t, study->gene_count),
        .sorting = TRND_NEW(&scratch, uint64_t, 2 * room),
        .order = TRND_NEW(&scratch, uint32_t, room),
        .p = TRND_NEW(&scratch, double, list->count),
        .strength = TRND_NEW(&scratch, double, list->count),
        .error = TRND_NEW(&scratch, double, list->count),
        .family_p = TRND_NEW(&scratch, double, list->count),
        .family_q = TRND_NEW(&scratch, double, list->count),
    };
    support->q = TRND_NEW(arena, double, list->count);
    support->stability = TRND_NEW(arena, double, list->count);
    int ret = scratch.failed || arena->failed ? TRND_FAIL_MEMORY(&context->error) : TRND_OK;
    if (ret == TRND_OK && support->prepared == NULL) {
        ret = support_init(support, &study->expression, arena, context);
    }
    if (ret == TRND_OK) {
        ret = prepare_targets(&testing, context);
    }
    if (ret == TRND_OK) {
        ret = trnd_parallel_ranges(list->count, ITEMS_PER_TASK, test_range, &testing, context);
    }
    for (int known = 0; ret == TRND_OK && known < 2; known++) {
        ret = judge(&testing, known, pairs, &context->error);
    }
    trnd_arena_free(&scratch);
    return ret;
}
