#include <glib.h>
#include <gsl/gsl_linalg.h>
#include <gsl/gsl_randist.h>
#include <math.h>

#include "core/base/random.h"
#include "core/infer/smoother.h"
#include "core/measure/pearson.h"
#include "tests/unit/unit.h"

enum {
    MODULES = 5
};

static trnd_arena_t arena;
static trnd_context_t context;

/* Row i follows module i % MODULES, with noise. */
static trnd_matrix_t planted(size_t rows, size_t samples)
{
    gsl_rng *random = trnd_random_new(&arena, 1, rows);
    trnd_matrix_t modules = trnd_matrix_new(&arena, MODULES, samples);
    trnd_matrix_t values = trnd_matrix_new(&arena, rows, samples);
    for (size_t i = 0; i < MODULES * samples; i++) {
        modules.values[i] = (float)gsl_ran_ugaussian(random);
    }
    for (size_t i = 0; i < rows * samples; i++) {
        values.values[i] =
            8 + modules.values[i % (MODULES * samples)] + (float)gsl_ran_gaussian(random, 0.5);
    }
    return values;
}

static trnd_smoothers_t smoothers_of(const trnd_matrix_t *values)
{
    trnd_smoothers_t smoothers;
    context = (trnd_context_t){.threads = 2};
    assert_ok(trnd_smoothers_init(&smoothers, values, &arena, &context), &context.error);
    return smoothers;
}

/* Really leaves the row out, and solves the ridge regression on the others. */
static void assert_refit(const trnd_smoother_t *smoother, const gsl_matrix *kernel, double ridge,
                         size_t row)
{
    const size_t count = kernel->size1 - 1;
    gsl_matrix *system = gsl_matrix_alloc(count, count);
    gsl_vector *weights = gsl_vector_alloc(count);
    for (size_t i = 0; i < count; i++) {
        gsl_vector_set(weights, i, gsl_matrix_get(kernel, row, i + (i >= row)));
        for (size_t j = 0; j < count; j++) {
            const double value = gsl_matrix_get(kernel, i + (i >= row), j + (j >= row));
            gsl_matrix_set(system, i, j, value + (i == j ? ridge : 0));
        }
    }
    gsl_linalg_cholesky_decomp1(system);
    gsl_linalg_cholesky_svx(system, weights);
    double sum = 0;
    double squares = 0;
    for (size_t i = 0; i < count; i++) {
        const double weight = gsl_vector_get(weights, i);
        ck_assert_double_eq_tol(trnd_smoother_weight(smoother, row, i + (i >= row)), weight, 1e-4);
        sum += weight;
        squares += weight * weight;
    }
    ck_assert_double_eq_tol(smoother->sums[row], sum, 1e-3);
    ck_assert_double_eq_tol(smoother->lengths[row], sqrt(squares), 1e-3);
    gsl_matrix_free(system);
    gsl_vector_free(weights);
}

START_TEST(the_weights_are_those_of_a_fit_without_the_row)
{
    const size_t rows = 40;
    const trnd_matrix_t values = planted(rows, _i == 0 ? 12 : 90);
    const trnd_smoothers_t smoothers = smoothers_of(&values);
    gsl_matrix *linear = gsl_matrix_alloc(rows, rows);
    gsl_matrix *kernel = gsl_matrix_alloc(rows, rows);
    for (size_t i = 0; i < rows; i++) {
        for (size_t j = 0; j < rows; j++) {
            const double likeness = i == j ? 1 : trnd_smoother_weight(&smoothers.likeness, i, j);
            gsl_matrix_set(kernel, i, j, pow(1 + 2.5 / 8 * (likeness - 1), 8));
            gsl_matrix_set(linear, i, j,
                           trnd_pearson(trnd_matrix_row(&values, i), trnd_matrix_row(&values, j),
                                        values.columns));
        }
    }
    for (size_t row = 0; row < rows; row += 13) {
        assert_refit(&smoothers.kernel, kernel, 4, row);
        assert_refit(&smoothers.linear, linear, 1, row);
    }
    gsl_matrix_free(linear);
    gsl_matrix_free(kernel);
    trnd_arena_free(&arena);
}
END_TEST

START_TEST(a_prediction_is_the_weighted_sum_of_the_other_labels)
{
    const trnd_matrix_t values = planted(30, 10);
    const trnd_smoothers_t smoothers = smoothers_of(&values);
    const trnd_smoother_t *smoother = _i == 0 ? &smoothers.kernel : &smoothers.linear;
    trnd_link_t links[] = {{0, .target = 3}, {0, .target = 8}, {2, .target = 8}};
    const float labels[] = {1, -0.5F, 2};
    trnd_network_t network;
    assert_ok(trnd_network_init(&network, 3, 30, links, 3, &arena, &context.error), &context.error);
    trnd_matrix_t predictions = trnd_matrix_new(&arena, 3, 30);
    assert_ok(trnd_smoother_apply(smoother, &network, labels, &predictions, &context),
              &context.error);
    for (size_t row = 0; row < 30; row++) {
        const float third = trnd_smoother_weight(smoother, row, 3);
        const float eighth = trnd_smoother_weight(smoother, row, 8);
        ck_assert_float_eq_tol(trnd_matrix_row(&predictions, 0)[row], third - eighth / 2, 1e-5F);
        ck_assert_float_eq(trnd_matrix_row(&predictions, 1)[row], 0);
        ck_assert_float_eq_tol(trnd_matrix_row(&predictions, 2)[row], 2 * eighth, 1e-5F);
    }
    trnd_arena_free(&arena);
}
END_TEST

/* One more row than can be done exactly, so the two differ in method and hardly in data. */
START_TEST(landmarks_give_nearly_the_exact_weights)
{
    const trnd_matrix_t values = planted(4097, 8);
    const trnd_matrix_t fewer = trnd_matrix_rows(&values, 0, 4096);
    const trnd_smoothers_t rough = smoothers_of(&values);
    const trnd_smoothers_t exact = smoothers_of(&fewer);
    ck_assert(rough.kernel.factored && !exact.kernel.factored);
    float weights[2][4096];
    for (size_t row = 1; row < 4096; row += 1000) {
        for (size_t other = 0; other < 4096; other++) {
            weights[0][other] = trnd_smoother_weight(&rough.kernel, row, other);
            weights[1][other] = trnd_smoother_weight(&exact.kernel, row, other);
        }
        ck_assert_double_gt(trnd_pearson(weights[0], weights[1], 4096), 0.99);
        ck_assert_float_eq_tol(rough.kernel.lengths[row] / exact.kernel.lengths[row], 1, 0.1F);
    }
    trnd_arena_free(&arena);
}
END_TEST

START_TEST(constant_rows_get_finite_weights)
{
    const trnd_matrix_t values = trnd_matrix_new(&arena, 6, 8);
    const trnd_smoothers_t smoothers = smoothers_of(&values);
    ck_assert_float_finite(trnd_smoother_weight(&smoothers.kernel, 0, 1));
    ck_assert_float_eq(trnd_smoother_weight(&smoothers.linear, 0, 1), 0);
    trnd_arena_free(&arena);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_weights_are_those_of_a_fit_without_the_row, 0, 2);
    tcase_add_loop_test(tests, a_prediction_is_the_weighted_sum_of_the_other_labels, 0, 2);
    tcase_add_test(tests, landmarks_give_nearly_the_exact_weights);
    tcase_add_test(tests, constant_rows_get_finite_weights);
}
