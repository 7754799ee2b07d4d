/* Products, factorisations and solvers, against plain sums in doubles. */
#include <glib.h>
#include <gsl/gsl_randist.h>
#include <math.h>

#include "core/activity/bundle.h"
#include "core/activity/normal.h"
#include "core/base/cholesky.h"
#include "core/base/product.h"
#include "core/base/random.h"
#include "core/base/sparse.h"
#include "core/base/svd.h"
#include "tests/unit/unit.h"

static trnd_arena_t arena;
static trnd_context_t context = {.threads = 3};

static void free_arena(void)
{
    trnd_arena_free(&arena);
}

static float *at(const trnd_matrix_t *matrix, size_t row, size_t column)
{
    return trnd_matrix_row(matrix, row) + column;
}

/* A value is zero but for the given chance. */
static trnd_matrix_t random_matrix(size_t rows, size_t columns, double density)
{
    gsl_rng *random = trnd_random_new(&arena, rows, columns);
    const trnd_matrix_t matrix = trnd_matrix_new(&arena, rows, columns);
    for (size_t i = 0; i < rows * columns; i++) {
        matrix.values[i] = gsl_rng_uniform(random) < density ? (float)gsl_ran_ugaussian(random) : 0;
    }
    return matrix;
}

static trnd_matrix_t turned(const trnd_matrix_t *matrix)
{
    trnd_matrix_t result = trnd_matrix_new(&arena, matrix->columns, matrix->rows);
    trnd_matrix_transpose(matrix, &result);
    return result;
}

/* Each row of `left` with each row of `right`. */
static trnd_matrix_t plain_product(trnd_matrix_t left, trnd_matrix_t right)
{
    const trnd_matrix_t product = trnd_matrix_new(&arena, left.rows, right.rows);
    for (size_t i = 0; i < left.rows * right.rows; i++) {
        double sum = 0;
        for (size_t k = 0; k < left.columns; k++) {
            sum += (double)*at(&left, i / right.rows, k) * *at(&right, i % right.rows, k);
        }
        product.values[i] = (float)sum;
    }
    return product;
}

static trnd_matrix_t plus_identity(trnd_matrix_t square)
{
    for (size_t i = 0; i < square.rows; i++) {
        *at(&square, i, i) += 1;
    }
    return square;
}

static trnd_matrix_t definite_matrix(size_t size, size_t depth, double density)
{
    const trnd_matrix_t root = random_matrix(size, depth, density);
    return plus_identity(plain_product(root, root));
}

/* A copy, with `filler` above the diagonal. */
static trnd_matrix_t lower(trnd_matrix_t square, float filler)
{
    const trnd_matrix_t copy = trnd_matrix_copy(&arena, &square);
    for (size_t i = 0; i < copy.rows * copy.columns; i++) {
        copy.values[i] = i % copy.columns > i / copy.columns ? filler : copy.values[i];
    }
    return copy;
}

static void assert_close(trnd_matrix_t found, trnd_matrix_t expected, float tolerance)
{
    size_t wrong = 0;
    for (size_t i = 0; i < expected.rows * expected.columns; i++) {
        wrong += !(fabsf(found.values[i] - expected.values[i]) <= tolerance);
    }
    ck_assert_uint_eq(wrong, 0);
}

/* Within one task or tile, just filling one, and over several. */
static const size_t sizes[] = {1, 37, 192, 400};

START_TEST(products_are_right_whichever_way_the_matrix_is_stored)
{
    const trnd_matrix_t rows = random_matrix(sizes[_i], 21, 1);
    const trnd_matrix_t columns = turned(&rows);
    const trnd_matrix_t expected = plain_product(rows, rows);
    const trnd_view_t views[] = {trnd_view(&rows), trnd_view_turned(trnd_view(&columns))};
    for (size_t i = 0; i < 2; i++) {
        trnd_matrix_t product;
        assert_ok(trnd_product(views[i], trnd_view_turned(views[i]), &arena, &product, &context),
                  &context.error);
        assert_close(product, expected, 1e-4F);
        trnd_matrix_t gram = trnd_matrix_new(&arena, rows.rows, rows.rows);
        assert_ok(trnd_product_gram(views[i], &gram, &context), &context.error);
        assert_close(gram, lower(expected, 0), 1e-4F);
    }
}
END_TEST

START_TEST(the_factor_times_its_transpose_is_the_matrix)
{
    const trnd_matrix_t square = definite_matrix(sizes[_i], 9, 1);
    trnd_matrix_t factor = lower(square, NAN);
    assert_ok(trnd_cholesky_factor(&factor, factor.rows, &context), &context.error);
    assert_close(plain_product(lower(factor, 0), lower(factor, 0)), square, 1e-4F);
}
END_TEST

START_TEST(the_inverse_is_right_and_the_same_on_any_threads)
{
    const trnd_matrix_t square = definite_matrix(sizes[_i], 9, 1);
    trnd_matrix_t inverse = lower(square, NAN);
    trnd_matrix_t alone = lower(square, NAN);
    trnd_context_t one_thread = {.threads = 1};
    assert_ok(trnd_cholesky_invert(&inverse, &context), &context.error);
    assert_ok(trnd_cholesky_invert(&alone, &one_thread), &one_thread.error);
    assert_close(inverse, alone, 0);
    assert_close(plain_product(inverse, square),
                 plus_identity(trnd_matrix_new(&arena, square.rows, square.rows)), 1e-3F);
}
END_TEST

START_TEST(a_matrix_that_is_not_definite_is_refused)
{
    trnd_normal_t normal = trnd_normal_new(&arena, 300);
    trnd_matrix_t sides = random_matrix(300, 2, 1);
    plus_identity(normal.square);
    *at(&normal.square, 250, 250) = -1;
    ck_assert_int_eq(trnd_normal_solve(&normal, &sides, &context), TRND_ERR_NUMERIC);
}
END_TEST

START_TEST(normal_equations_are_solved_however_sparse)
{
    const double densities[] = {0, 0.004, 0.2};
    const size_t least_cores[] = {0, 1, 260};
    const size_t most_cores[] = {0, 200, 260};
    const trnd_matrix_t square = definite_matrix(260, 400, densities[_i]);
    const trnd_matrix_t expected = random_matrix(260, 250, 1);
    trnd_matrix_t sides = plain_product(square, turned(&expected));
    trnd_normal_t normal = trnd_normal_new(&arena, square.rows);
    normal.square = lower(square, NAN);
    assert_ok(trnd_normal_solve(&normal, &sides, &context), &context.error);
    assert_close(sides, expected, 1e-3F);
    ck_assert(normal.core >= least_cores[_i] && normal.core <= most_cores[_i]);
}
END_TEST

/* Each lane holds the same equations times a factor of its own. */
static trnd_lanes_t *bundle_of(const trnd_matrix_t *square, const float *side)
{
    trnd_lanes_t *bundle = TRND_NEW(&arena, trnd_lanes_t, trnd_bundle_row(square->rows + 1));
    for (size_t row = 0; row <= square->rows; row++) {
        const float *values = row < square->rows ? trnd_matrix_row(square, row) : side;
        for (size_t column = 0; column < MIN(row + 1, square->rows); column++) {
            for (size_t lane = 0; lane < TRND_BUNDLE_LANES; lane++) {
                bundle[trnd_bundle_row(row) + column][lane] = (float)(lane + 1) * values[column];
            }
        }
    }
    return bundle;
}

START_TEST(a_bundle_is_solved_alike_on_every_path)
{
    const size_t size = (size_t)_i;
    const trnd_matrix_t square = definite_matrix(size, 5, 1);
    const trnd_matrix_t expected = random_matrix(1, size, 1);
    const float *side = plain_product(expected, square).values;
    trnd_lanes_t *portable = bundle_of(&square, side);
    ck_assert(trnd_bundle_solve(portable, size, TRND_CPU_PORTABLE));
    for (size_t i = 0; i < size * TRND_BUNDLE_LANES; i++) {
        ck_assert_float_eq_tol(portable[trnd_bundle_row(size) + i % size][i / size],
                               expected.values[i % size], 1e-4F);
    }
    for (trnd_cpu_t level = 0; level <= trnd_cpu_level(); level++) {
        trnd_lanes_t *bundle = bundle_of(&square, side);
        ck_assert(trnd_bundle_solve(bundle, size, level));
        ck_assert_mem_eq(bundle, portable, trnd_bundle_row(size + 1) * sizeof(trnd_lanes_t));
        bundle = bundle_of(&square, side);
        bundle[trnd_bundle_row(size) - 1][7] = -1;
        ck_assert(!trnd_bundle_solve(bundle, size, level));
    }
}
END_TEST

/* The links are the values that are not zero; those go in `weights`. */
static trnd_network_t network_of(const trnd_matrix_t *matrix, float *weights)
{
    trnd_link_t *links = TRND_NEW(&arena, trnd_link_t, matrix->rows * matrix->columns);
    size_t count = 0;
    for (size_t i = 0; i < matrix->rows * matrix->columns; i++) {
        if (matrix->values[i] != 0) {
            weights[count] = matrix->values[i];
            links[count++] = (trnd_link_t){.regulator = (uint32_t)(i / matrix->columns),
                                           .target = (uint32_t)(i % matrix->columns)};
        }
    }
    trnd_network_t network;
    assert_ok(trnd_network_init(&network, matrix->rows, matrix->columns, links, count, &arena,
                                &context.error),
              &context.error);
    return network;
}

START_TEST(sparse_products_are_those_of_the_dense_matrix_on_every_path)
{
    const size_t samples = (size_t[]){1, 16, 45, 1500}[_i];
    const trnd_matrix_t dense = random_matrix(40, 300, 0.02);
    float *weights = TRND_NEW(&arena, float, dense.rows *dense.columns);
    const trnd_network_t network = network_of(&dense, weights);
    const trnd_matrix_t by_regulator = random_matrix(dense.rows, samples, 1);
    const trnd_matrix_t by_target = random_matrix(dense.columns, samples, 1);
    trnd_matrix_t sums[TRND_CPU_LEVELS], dots[TRND_CPU_LEVELS];
    for (trnd_cpu_t level = 0; level < TRND_CPU_LEVELS; level++) {
        setenv("TRND_CPU", trnd_cpu_name(level), true);
        sums[level] = random_matrix(dense.rows, samples, 1);
        dots[level] = trnd_matrix_new(&arena, 1, network.link_count);
        assert_ok(trnd_sparse_sums(&network, weights, &by_target, &sums[level], &context),
                  &context.error);
        assert_ok(
            trnd_sparse_dots(&network, &by_regulator, &by_target, dots[level].values, &context),
            &context.error);
        assert_close(sums[level], sums[0], 0);
        assert_close(dots[level], dots[0], 0);
    }
    assert_close(sums[0], plain_product(dense, turned(&by_target)), 1e-4F);
    const trnd_matrix_t all_dots = plain_product(by_regulator, by_target);
    for (size_t i = 0; i < network.link_count; i++) {
        const trnd_link_t *link = &network.links[i];
        ck_assert_float_eq_tol(dots[0].values[i], *at(&all_dots, link->regulator, link->target),
                               1e-3F);
    }
}
END_TEST

START_TEST(the_svd_in_place_keeps_the_rows_products_and_zeroes_what_is_not_there)
{
    trnd_matrix_t matrix = plain_product(random_matrix(300, 4, 1), random_matrix(6, 4, 1));
    const trnd_matrix_t expected = plain_product(matrix, matrix);
    float values[6];
    assert_ok(trnd_svd_in_place(&matrix, values, &context), &context.error);
    trnd_matrix_t identity = plus_identity(trnd_matrix_new(&arena, 6, 6));
    *at(&identity, 4, 4) = *at(&identity, 5, 5) = 0;
    assert_close(plain_product(turned(&matrix), turned(&matrix)), identity, 1e-4F);
    ck_assert(values[3] > 0 && values[4] == 0 && values[5] == 0);
    for (size_t i = 0; i < matrix.rows * matrix.columns; i++) {
        matrix.values[i] *= values[i % matrix.columns];
    }
    assert_close(plain_product(matrix, matrix), expected, 1e-3F);
}
END_TEST

void add_tests(TCase *tests)
{
    const int count = G_N_ELEMENTS(sizes);
    tcase_add_checked_fixture(tests, NULL, free_arena);
    tcase_add_loop_test(tests, products_are_right_whichever_way_the_matrix_is_stored, 0, count);
    tcase_add_loop_test(tests, the_factor_times_its_transpose_is_the_matrix, 0, count);
    tcase_add_loop_test(tests, the_inverse_is_right_and_the_same_on_any_threads, 0, count);
    tcase_add_test(tests, a_matrix_that_is_not_definite_is_refused);
    tcase_add_loop_test(tests, normal_equations_are_solved_however_sparse, 0, 3);
    tcase_add_loop_test(tests, a_bundle_is_solved_alike_on_every_path, 1, 14);
    tcase_add_loop_test(tests, sparse_products_are_those_of_the_dense_matrix_on_every_path, 0, 4);
    tcase_add_test(tests, the_svd_in_place_keeps_the_rows_products_and_zeroes_what_is_not_there);
}
