#include <gsl/gsl_randist.h>
#include <math.h>

#include "core/base/random.h"
#include "core/measure/significance.h"
#include "tests/unit/unit.h"

/* SciPy: ttest_ind([5, 7, 9, 11], [1, 2, 4]) */
START_TEST(a_difference_skips_missing_values)
{
    const float values[] = {1, NAN, 2, 4, 5, 7, NAN, 9, 11};
    const trnd_difference_t difference = trnd_difference(values, 4, 5);
    const double t = difference.value / sqrt(difference.variance.value * difference.factor);
    ck_assert_double_eq(difference.variance.freedom, 5);
    ck_assert_double_eq_tol(t, 3.3404043, 1e-6);
    ck_assert_double_eq_tol(trnd_student_p(t, 5), 0.0205434, 1e-6);
    ck_assert_double_eq(trnd_difference(values + 4, 0, 5).value, 8);
    ck_assert_double_nan(trnd_difference(values + 1, 1, 2).value);
}
END_TEST

START_TEST(false_discovery_rates_never_fall_as_p_rises)
{
    const double p[] = {0.04, NAN, 0.01, 0.9, 0.03};
    double q[5];
    trnd_error_t error;
    assert_ok(trnd_false_discovery_rates(p, 5, q, &error), &error);
    ck_assert_double_eq_tol(q[0], 0.04 * 4 / 3, 1e-12);
    ck_assert_double_nan(q[1]);
    ck_assert_double_eq_tol(q[2], 0.04, 1e-12);
    ck_assert_double_eq_tol(q[3], 0.9, 1e-12);
    ck_assert_double_eq(q[4], q[0]);
}
END_TEST

START_TEST(a_planted_prior_of_variances_is_found)
{
    enum {
        COUNT = 20000
    };
    trnd_arena_t arena = {0};
    gsl_rng *random = trnd_random_new(&arena, 1, 0);
    trnd_variance_t *variances = TRND_NEW(&arena, trnd_variance_t, COUNT);
    for (size_t i = 0; i < COUNT; i++) {
        const double truth = 0.5 * 3 / gsl_ran_chisq(random, 3);
        const double freedom = 2 + (double)(i % 4);
        variances[i] = (trnd_variance_t){truth * gsl_ran_chisq(random, freedom) / freedom, freedom};
    }
    const trnd_variance_t prior = trnd_variance_prior(variances, COUNT, 50);
    ck_assert_double_eq_tol(prior.value, 0.5, 0.03);
    ck_assert_double_eq_tol(prior.freedom, 3, 0.2);
    ck_assert_double_eq_tol(trnd_variance_prior(variances, COUNT, 2).freedom, 2, 0.01);
    ck_assert_double_eq(trnd_variance_prior(variances, 1, 2).freedom, 0);
    trnd_arena_free(&arena);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_difference_skips_missing_values);
    tcase_add_test(tests, false_discovery_rates_never_fall_as_p_rises);
    tcase_add_test(tests, a_planted_prior_of_variances_is_found);
}
