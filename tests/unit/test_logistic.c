#include "core/infer/ranker/logistic.h"
#include "tests/unit/unit.h"

/* A two-by-two table: the terms are a constant and whether the case is exposed. */
static void fit_table(const float counts[4], const float stiffness[2], float weights[2])
{
    trnd_arena_t arena = {0};
    trnd_context_t context = {.threads = 2};
    const trnd_examples_t examples = trnd_examples_new(&arena, 5000, 2);
    for (size_t i = 0; i < 4; i++) {
        const size_t row = 1500 * i; /* far apart, among examples that do not count */
        trnd_matrix_row(&examples.terms, row)[0] = 1;
        trnd_matrix_row(&examples.terms, row)[1] = i >= 2 ? 1 : 0;
        examples.positive[row] = i % 2 == 1;
        examples.counts[row] = counts[i];
    }
    assert_ok(trnd_logistic_fit(&examples, stiffness, weights, &context), &context.error);
    trnd_arena_free(&arena);
}

START_TEST(a_free_fit_gives_the_odds_ratio_from_any_start)
{
    float weights[2] = {(float)(5 * _i), (float)(-4 * _i)};
    fit_table((float[]){9000, 30, 50, 25}, (float[]){1e-4F, 1e-4F}, weights);
    ck_assert_float_eq_tol(weights[0], logf(30.0F / 9000), 2e-3F);
    ck_assert_float_eq_tol(weights[1], logf(25.0F / 50 * 9000 / 30), 2e-3F);
}
END_TEST

/* With no exposed negative the likelihood has no maximum; at the fit its pull equals the spring's.
 */
START_TEST(stiffness_holds_a_weight_near_its_start)
{
    float weights[2] = {0, 0.5F};
    fit_table((float[]){10, 10, 0, 20}, (float[]){1e9F, 3}, weights);
    ck_assert_float_eq_tol(weights[0], 0, 1e-6F);
    ck_assert_float_eq_tol(20 * (1 - trnd_logistic(weights[1])), 3 * (weights[1] - 0.5F), 0.01F);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_free_fit_gives_the_odds_ratio_from_any_start, -1, 2);
    tcase_add_test(tests, stiffness_holds_a_weight_near_its_start);
}
