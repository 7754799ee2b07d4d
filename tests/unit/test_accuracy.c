#include <math.h>

#include "core/base/random.h"
#include "core/infer/accuracy.h"
#include "tests/unit/unit.h"

enum {
    GENES = 3001
};

/* Scores of both signs and of any size, with ties, both zeros, and pairs that have none. */
static float draw_score(gsl_rng *random, int kind)
{
    const float common[] = {TRND_UNSCORED, -0.0F, 0, 1};
    const double unit = gsl_rng_uniform(random);
    const double spread[] = {unit - 0.5, 1 + unit / 1000, exp(100 * unit - 50), floor(9 * unit)};
    return (float)(gsl_rng_uniform(random) < 0.2 ? common[gsl_rng_get(random) % 4] : spread[kind]);
}

START_TEST(average_precision_equals_a_plain_count)
{
    trnd_arena_t arena = {0};
    trnd_error_t error;
    gsl_rng *random = trnd_random_new(&arena, 1, (uint64_t)_i);
    const trnd_scores_t ranked = {.values = trnd_matrix_new(&arena, 1, GENES)};
    float *scores = ranked.values.values;
    trnd_link_t *links = TRND_NEW(&arena, trnd_link_t, GENES); /* the first, to gene 0, is known */
    size_t count = 0;
    for (uint32_t gene = 0; gene < GENES; gene++) {
        scores[gene] = draw_score(random, _i % 4);
        if (gene == 0 || gsl_rng_uniform(random) < (_i < 4 ? 0.002 : 0.3)) {
            links[count++].target = gene;
        }
    }
    trnd_holdout_t holdout;
    assert_ok(trnd_network_init(&holdout.known, 1, GENES, links, 1, &arena, &error), &error);
    assert_ok(trnd_network_init(&holdout.hidden, 1, GENES, links + 1, count - 1, &arena, &error),
              &error);
    holdout.excluded = holdout.known;

    double sum = 0;
    for (size_t i = 1; i < count; i++) {
        double listed = 0, found = 0;
        for (size_t gene = 1; gene < GENES; gene++) {
            listed += scores[gene] >= scores[links[i].target];
            found += gene < count && scores[links[gene].target] >= scores[links[i].target];
        }
        sum += found / listed / (double)(count - 1);
    }
    trnd_accuracy_t accuracy;
    assert_ok(trnd_accuracy(&holdout, &ranked, &accuracy, &error), &error);
    ck_assert_double_eq_tol(accuracy.measures[TRND_AUPR] / sum, 1, 1e-6);
    trnd_arena_free(&arena);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, average_precision_equals_a_plain_count, 0, 8);
}
