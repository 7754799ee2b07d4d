#include <glib.h>
#include <gsl/gsl_randist.h>
#include <gsl/gsl_statistics_float.h>
#include <math.h>

#include "core/base/random.h"
#include "core/base/svd.h"
#include "core/measure/apmi.h"
#include "core/measure/clr.h"
#include "core/measure/pearson.h"
#include "core/measure/rank.h"
#include "tests/unit/plain_apmi.h"
#include "tests/unit/unit.h"

/* Rows that follow the first, from closely to hardly at all; every third is mostly ties. */
static trnd_matrix_t related_rows(trnd_arena_t *arena, size_t rows, size_t samples)
{
    gsl_rng *random = trnd_random_new(arena, 1, samples);
    trnd_matrix_t matrix = trnd_matrix_new(arena, rows, samples);
    for (size_t row = 0; row < rows; row++) {
        for (size_t i = 0; i < samples; i++) {
            const double noise = gsl_ran_gaussian(random, row == 0 ? 1 : (double)(row * row) / 200);
            const float value = matrix.values[i] * (row % 2 ? -1.0F : 1.0F) + (float)noise;
            trnd_matrix_row(&matrix, row)[i] = row % 3 == 2 ? roundf(value) : value;
        }
    }
    return matrix;
}

static trnd_matrix_t apmi(trnd_arena_t *arena, const trnd_matrix_t *values, trnd_cpu_t cpu)
{
    trnd_context_t context = {.threads = 3, .seed = 7};
    trnd_apmi_rows_t left, right;
    trnd_matrix_t information = trnd_matrix_new(arena, values->rows, values->rows);
    assert_ok(trnd_apmi_prepare(values, 0, arena, &left, &context), &context.error);
    assert_ok(trnd_apmi_prepare(values, 1, arena, &right, &context), &context.error);
    left.cpu = cpu;
    assert_ok(trnd_apmi_matrix(&left, &right, &information, &context), &context.error);
    return information;
}

static const size_t sample_counts[] = {1, 2, 7, 8, 9, 23, 64, 65, 466, 512, 513, 1500, 32767};

START_TEST(apmi_equals_its_plain_twin_on_every_path)
{
    trnd_arena_t arena = {0};
    const size_t rows = sample_counts[_i] > 1000 ? 3 : 36;
    const trnd_matrix_t values = related_rows(&arena, rows, sample_counts[_i]);
    trnd_matrix_t plain = trnd_matrix_new(&arena, rows, rows);
    plain_apmi(&values, &values, 7, &plain);
    const trnd_matrix_t portable = apmi(&arena, &values, TRND_CPU_PORTABLE);
    for (size_t i = 0; i < rows * rows; i++) {
        ck_assert_float_eq_tol(portable.values[i], plain.values[i], 2e-6F);
    }
    for (trnd_cpu_t cpu = TRND_CPU_AVX2; cpu <= trnd_cpu_level(); cpu++) {
        ck_assert_mem_eq(apmi(&arena, &values, cpu).values, portable.values,
                         rows * rows * sizeof(float));
    }
    trnd_arena_free(&arena);
}
END_TEST

START_TEST(apmi_nears_the_information_of_a_gaussian_pair)
{
    trnd_arena_t arena = {0};
    gsl_rng *random = trnd_random_new(&arena, 1, 0);
    trnd_matrix_t values = trnd_matrix_new(&arena, 2, 20000);
    for (size_t i = 0; i < values.columns; i++) {
        double x, y;
        gsl_ran_bivariate_gaussian(random, 1, 1, 0.8, &x, &y);
        values.values[i] = (float)x;
        values.values[values.columns + i] = (float)y;
    }
    ck_assert_double_eq_tol(apmi(&arena, &values, trnd_cpu_level()).values[1],
                            -log2(1 - 0.8 * 0.8) / 2, 0.03);
    trnd_arena_free(&arena);
}
END_TEST

START_TEST(ties_do_not_make_mostly_zero_genes_dependent)
{
    trnd_arena_t arena = {0};
    trnd_matrix_t values = trnd_matrix_new(&arena, 30, 400);
    for (size_t i = 0; i < values.rows * values.columns; i++) {
        values.values[i] = trnd_random_mix(3, i) % 20 == 0 ? 1.0F : 0.0F;
    }
    const trnd_matrix_t information = apmi(&arena, &values, trnd_cpu_level());
    for (size_t i = 0; i < values.rows * values.rows; i++) {
        ck_assert(i / values.rows == i % values.rows || information.values[i] < 0.15F);
    }
    trnd_arena_free(&arena);
}
END_TEST

START_TEST(equal_values_share_a_rank_or_are_shuffled_evenly)
{
    const float values[] = {2, 0, 2, -1, 2};
    uint64_t scratch[10];
    uint32_t order[5];
    int last[5] = {0};
    for (uint64_t seed = 0; seed < 3000; seed++) {
        trnd_rank_order(values, 5, seed, scratch, order);
        last[order[4]]++;
    }
    ck_assert(abs(last[0] - 1000) < 100 && abs(last[2] - 1000) < 100 && abs(last[4] - 1000) < 100);
    float ranks[5];
    trnd_rank_means(values, order, 5, ranks);
    ck_assert_mem_eq(ranks, ((const float[]){3, 1, 3, 0, 3}), sizeof ranks);
}
END_TEST

START_TEST(pearson_agrees_with_gsl)
{
    trnd_arena_t arena = {0};
    trnd_context_t context = {.threads = 2};
    const trnd_matrix_t values = related_rows(&arena, 600, 37);
    trnd_matrix_t unit;
    assert_ok(trnd_pearson_prepare(&values, &arena, &unit, &context), &context.error);
    const trnd_matrix_t left = trnd_matrix_rows(&unit, 0, 2);
    trnd_matrix_t correlations = trnd_matrix_new(&arena, 2, 600);
    assert_ok(trnd_pearson_matrix(&left, &unit, &correlations, &context), &context.error);
    for (size_t i = 0; i < 2 * values.rows; i++) {
        const float *x = trnd_matrix_row(&values, i / 600);
        const float *y = trnd_matrix_row(&values, i % 600);
        const double expected = gsl_stats_float_correlation(x, 1, y, 1, 37);
        ck_assert_double_eq_tol(correlations.values[i], expected, 1e-5);
        ck_assert_double_eq_tol(trnd_pearson(x, y, 37), expected, 1e-6);
    }
    ck_assert_double_eq(trnd_pearson((const float[]){0.1F, 0.1F, 0.1F}, values.values, 3), 0);
    trnd_arena_free(&arena);
}
END_TEST

START_TEST(clr_joins_the_positive_z_scores)
{
    trnd_context_t context = {.threads = 1};
    float values[] = {4, 1, 1, 1, 1, 1};
    assert_ok(trnd_clr(&(trnd_matrix_t){2, 3, values}, &context), &context.error);
    ck_assert_float_eq_tol(values[0], sqrtf(2 + 1), 1e-6F);
    for (size_t i = 1; i < 6; i++) {
        ck_assert_float_eq(values[i], 0);
    }
}
END_TEST

/* Rows, columns and the components asked for; the last shape is narrowed first. */
static const size_t svd_shapes[][3] = {{700, 30, 30}, {30, 700, 30}, {9, 9, 3}, {1010, 1020, 8}};

START_TEST(the_svd_recovers_planted_components)
{
    enum {
        RANK = 5
    };
    trnd_arena_t arena = {0};
    trnd_context_t context = {.threads = 2};
    trnd_matrix_t matrix = trnd_matrix_new(&arena, svd_shapes[_i][0], svd_shapes[_i][1]);
    trnd_matrix_t left = trnd_matrix_new(&arena, matrix.rows, RANK);
    trnd_matrix_t right = trnd_matrix_new(&arena, matrix.columns, RANK);
    /* Cosines are orthonormal, so component k has the singular value 10 - k. */
    for (trnd_matrix_t *side = &left; side != NULL; side = side == &left ? &right : NULL) {
        for (size_t i = 0; i < side->rows * RANK; i++) {
            const size_t row = i / RANK, k = i % RANK;
            const double n = (double)side->rows;
            const double wave = sqrt(2 / n) * cos(G_PI * ((double)row + 0.5) * (double)(k + 1) / n);
            side->values[i] = (float)(side == &left ? wave * (double)(10 - k) : wave);
        }
    }
    trnd_matrix_multiply_rows(&left, &right, &matrix);

    trnd_svd_t svd;
    assert_ok(trnd_svd(&matrix, svd_shapes[_i][2], &arena, &svd, &context), &context.error);
    ck_assert_uint_eq(svd.rank, MIN(RANK, svd_shapes[_i][2]));
    for (size_t k = 0; k < svd.rank; k++) {
        ck_assert_float_eq_tol(svd.values[k], (float)(10 - k), 1e-3F);
        for (size_t row = 0; row < matrix.rows; row++) {
            const size_t column = row % matrix.columns;
            ck_assert_float_eq_tol(
                trnd_matrix_row(&svd.left, row)[k] * svd.values[k] *
                    trnd_matrix_row(&svd.right, column)[k],
                trnd_matrix_row(&left, row)[k] * trnd_matrix_row(&right, column)[k], 1e-4F);
        }
    }
    trnd_arena_free(&arena);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, apmi_equals_its_plain_twin_on_every_path, 0,
                        G_N_ELEMENTS(sample_counts));
    tcase_add_test(tests, apmi_nears_the_information_of_a_gaussian_pair);
    tcase_add_test(tests, ties_do_not_make_mostly_zero_genes_dependent);
    tcase_add_test(tests, equal_values_share_a_rank_or_are_shuffled_evenly);
    tcase_add_test(tests, pearson_agrees_with_gsl);
    tcase_add_test(tests, clr_joins_the_positive_z_scores);
    tcase_add_loop_test(tests, the_svd_recovers_planted_components, 0, G_N_ELEMENTS(svd_shapes));
}
