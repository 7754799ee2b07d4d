/* A list of links is picked from up to millions of pairs, so its test must hold far out in the
 * tail, for few samples, and for genes with outliers or many ties. The gene's values are replaced,
 * in their order, by a sorted draw from the normal distribution. Under the null that is a draw of
 * independent normal values, and Student's test of its correlation with any witness is exact. */
#include "core/infer/support.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>

#include "core/base/order.h"
#include "core/base/random.h"
#include "core/measure/pearson.h"
#include "core/measure/rank.h"
#include "core/measure/significance.h"

enum {
    DRAWS = 32, /* which the genes take in turn: each test is exact even if they share */
    LINKS_PER_TASK = 64,
};

typedef struct {
    double p;
    double strength; /* Fisher's z of the correlation's size */
    double error;    /* the standard error of that */
} test_t;

typedef struct {
    const trnd_study_t *study;
    const trnd_shortlist_t *list;
    const float *const *witnesses;
    trnd_matrix_t draws; /* sorted unit rows */
    uint32_t *by_target; /* places in the list */
    test_t *tests;       /* by place */
} testing_t;

typedef struct {
    float *values;
    uint32_t *order;
    uint64_t *sorting;
} scratch_t;

static scratch_t scratch_new(trnd_arena_t *arena, size_t count)
{
    return (scratch_t){TRND_NEW(arena, float, count), TRND_NEW(arena, uint32_t, count),
                       TRND_NEW(arena, uint64_t, 2 * count)};
}

static void draw(trnd_matrix_t *draws, gsl_rng *random, scratch_t scratch)
{
    for (size_t row = 0; row < draws->rows; row++) {
        for (size_t i = 0; i < draws->columns; i++) {
            scratch.values[i] = (float)gsl_ran_gaussian_ziggurat(random, 1);
        }
        trnd_order_rising(scratch.values, draws->columns, scratch.sorting, scratch.order);
        for (size_t i = 0; i < draws->columns; i++) {
            trnd_matrix_row(draws, row)[i] = scratch.values[scratch.order[i]];
        }
    }
    trnd_matrix_centre_rows(draws);
    trnd_matrix_unit_rows(draws);
}

static int testing_init(testing_t *testing, trnd_arena_t *arena, trnd_context_t *context)
{
    const size_t samples = testing->study->expression.columns;
    const size_t count = testing->list->count;
    testing->draws = trnd_matrix_new(arena, DRAWS, samples);
    testing->by_target = TRND_NEW(arena, uint32_t, count);
    testing->tests = TRND_NEW(arena, test_t, count);
    const scratch_t scratch = scratch_new(arena, MAX(samples, count));
    gsl_rng *random = trnd_random_new(arena, context->seed, 0);
    const int ret = trnd_arena_check(arena, &context->error);
    if (ret == TRND_OK) {
        draw(&testing->draws, random, scratch);
        for (size_t i = 0; i < count; i++) {
            scratch.values[i] = (float)testing->list->links[i].target;
        }
        trnd_order_rising(scratch.values, count, scratch.sorting, testing->by_target);
    }
    return ret;
}

static void make_normal(const testing_t *testing, uint32_t gene, uint64_t seed, scratch_t normal)
{
    const size_t samples = testing->draws.columns;
    trnd_rank_order(trnd_matrix_row(&testing->study->expression, gene), samples,
                    trnd_random_mix(~seed, gene), normal.sorting, normal.order);
    const float *drawn = trnd_matrix_row(&testing->draws, gene % DRAWS);
    for (size_t rank = 0; rank < samples; rank++) {
        normal.values[normal.order[rank]] = drawn[rank];
    }
}

static test_t test(const float *witness, const float *gene, size_t samples)
{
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
    return (test_t){trnd_pearson_p(correlation, samples), atanhf(fabsf(correlation)),
                    sqrtf(variance) / (1 - correlation * correlation)};
}

static int test_range(void *shared, size_t first, size_t end, size_t worker,
                      trnd_context_t *context)
{
    (void)worker;
    const testing_t *testing = shared;
    const size_t samples = testing->draws.columns;
    trnd_arena_t arena = {0};
    const scratch_t normal = scratch_new(&arena, samples);
    const int ret = trnd_arena_check(&arena, &context->error);
    uint32_t gene = TRND_NONE;
    for (size_t i = first; ret == TRND_OK && i < end; i++) {
        const uint32_t place = testing->by_target[i];
        if (testing->witnesses[place] == NULL) {
            testing->tests[place].p = NAN;
            continue;
        }
        if (gene != testing->list->links[place].target) {
            gene = testing->list->links[place].target;
            make_normal(testing, gene, context->seed, normal);
        }
        testing->tests[place] = test(testing->witnesses[place], normal.values, samples);
    }
    trnd_arena_free(&arena);
    return ret;
}

/* Judges the known links or the new ones: together, the many true known links would let false new
 * ones through. All other pairs count as tests that failed, which errs on the safe side. */
static int judge(const testing_t *testing, bool known, size_t pairs, trnd_arena_t *arena,
                 trnd_support_t *support, trnd_error_t *error)
{
    const trnd_shortlist_t *list = testing->list;
    double *p = TRND_NEW(arena, double, list->count);
    double *q = TRND_NEW(arena, double, list->count);
    int ret = trnd_arena_check(arena, error);
    double tested = 0;
    for (size_t i = 0; ret == TRND_OK && i < list->count; i++) {
        const trnd_link_t *link = trnd_network_find(
            &testing->study->network, list->links[i].regulator, list->links[i].target);
        p[i] = (link != NULL) == known ? testing->tests[i].p : NAN;
        tested += !isnan(p[i]);
    }
    if (ret == TRND_OK) {
        ret = trnd_false_discovery_rates(p, list->count, q, error);
    }
    if (ret != TRND_OK || tested == 0) {
        return ret;
    }

    double passed = 0;
    for (size_t i = 0; i < list->count; i++) {
        q[i] *= (double)pairs / tested;
        passed += q[i] <= TRND_SUPPORT_CUTOFF;
    }
    const double freedom = (double)testing->draws.columns - 2;
    const double passing_p = TRND_SUPPORT_CUTOFF * MAX(passed, 1) / (double)pairs;
    const double passing = asinh(gsl_cdf_tdist_Qinv(passing_p / 2, freedom) / sqrt(freedom));
    for (size_t i = 0; i < list->count; i++) {
        if (!isnan(p[i])) {
            const double margin = (testing->tests[i].strength - passing) / testing->tests[i].error;
            support[i] =
                (trnd_support_t){MIN(q[i], 1), round(100 * gsl_cdf_ugaussian_P(margin)) / 100};
        }
    }
    return TRND_OK;
}

int trnd_support_links(const trnd_study_t *study, const trnd_shortlist_t *list,
                       const float *const *witnesses, size_t pairs, trnd_support_t *support,
                       trnd_context_t *context)
{
    for (size_t i = 0; i < list->count; i++) {
        support[i] = (trnd_support_t){NAN, NAN};
    }
    trnd_arena_t arena = {0};
    testing_t testing = {study, list, .witnesses = witnesses};
    int ret = testing_init(&testing, &arena, context);
    if (ret == TRND_OK) {
        ret = trnd_parallel_ranges(list->count, LINKS_PER_TASK, test_range, &testing, context);
    }
    for (int known = 0; ret == TRND_OK && known < 2; known++) {
        ret = judge(&testing, known, pairs, &arena, support, &context->error);
    }
    trnd_arena_free(&arena);
    return ret;
}
