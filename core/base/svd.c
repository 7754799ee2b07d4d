/* The SVD through the Gram matrix of the shorter side, which is several times quicker than
 * bidiagonalising and as good for the strong components, the only ones that data determine. When
 * both sides are long, the shorter is first narrowed to the subspace that a few rounds of
 * multiplication draw from a random start (Halko, Martinsson and Tropp 2011). */
#include "core/base/svd.h"

#include <cblas.h>
#include <glib.h>
#include <lapacke.h>
#include <math.h>

#include "core/base/random.h"

enum {
    LONGEST_EXACT_SIDE = 1000,
    SPARE_DIRECTIONS = 16,
    NARROWING_ROUNDS = 2,
    PRODUCT_ROWS = 512, /* for each task */
    GRAM_ROWS = 128,
};

/* As a share of the first eigenvalue: what rounding leaves of a zero is well below this. */
static const float WEAKEST = 2e-6F;

int trnd_eigen(trnd_matrix_t *symmetric, float *values, trnd_error_t *error)
{
    const size_t size = symmetric->rows;
    /* To LAPACK, which goes by columns, our lower triangle is the upper. */
    const int info = LAPACKE_ssyevd(LAPACK_COL_MAJOR, 'V', 'U', (int)size, symmetric->values,
                                    (int)MAX(size, 1), values);
    if (info == LAPACK_WORK_MEMORY_ERROR) {
        return TRND_FAIL_MEMORY(error);
    }
    if (info != 0) {
        return TRND_FAIL(error, TRND_ERR_NUMERIC, "an eigendecomposition did not converge");
    }
    for (size_t i = 0; i < size / 2; i++) {
        const size_t mirror = size - 1 - i;
        cblas_sswap(1, values + i, 1, values + mirror, 1);
        cblas_sswap((int)size, trnd_matrix_row(symmetric, i), 1, trnd_matrix_row(symmetric, mirror),
                    1);
    }
    return TRND_OK;
}

/* A matrix or its transpose, without a copy. */
typedef struct {
    size_t rows;
    size_t columns;
    const float *values;
    bool turned;
} view_t;

static view_t view(const trnd_matrix_t *matrix)
{
    return (view_t){matrix->rows, matrix->columns, matrix->values, false};
}

static view_t turn(view_t matrix)
{
    return (view_t){matrix.columns, matrix.rows, matrix.values, !matrix.turned};
}

typedef struct {
    view_t left;
    view_t right;
    bool lower_only;
    trnd_matrix_t *result;
} product_t;

static int multiply_range(void *shared, size_t first, size_t end, size_t worker,
                          trnd_context_t *context)
{
    (void)worker;
    (void)context;
    const product_t *product = shared;
    const view_t *left = &product->left;
    const view_t *right = &product->right;
    cblas_sgemm(CblasRowMajor, left->turned ? CblasTrans : CblasNoTrans,
                right->turned ? CblasTrans : CblasNoTrans, (int)(end - first),
                (int)(product->lower_only ? end : right->columns), (int)left->columns, 1.0F,
                left->values + first * (left->turned ? 1 : left->columns),
                (int)(left->turned ? left->rows : left->columns), right->values,
                (int)(right->turned ? right->rows : right->columns), 0.0F,
                trnd_matrix_row(product->result, first), (int)right->columns);
    return TRND_OK;
}

/* Makes `result` in the arena, and fills it with left * right. */
static int multiply(view_t left, view_t right, trnd_arena_t *arena, trnd_matrix_t *result,
                    trnd_context_t *context)
{
    *result = trnd_matrix_new(arena, left.rows, right.columns);
    int ret = trnd_arena_check(arena, &context->error);
    if (ret == TRND_OK && right.columns > 0) {
        ret = trnd_parallel_ranges(left.rows, PRODUCT_ROWS, multiply_range,
                                   &(product_t){left, right, false, result}, context);
    }
    return ret;
}

static void divide_columns(trnd_matrix_t *matrix, const float *divisors)
{
    for (size_t row = 0; row < matrix->rows; row++) {
        float *values = trnd_matrix_row(matrix, row);
        for (size_t column = 0; column < matrix->columns; column++) {
            values[column] /= divisors[column];
        }
    }
}

/* Its cost is cubic in the columns. */
static int exact_svd(view_t matrix, size_t most, trnd_arena_t *arena, trnd_svd_t *svd,
                     trnd_context_t *context)
{
    trnd_arena_t scratch = {0};
    trnd_matrix_t gram = trnd_matrix_new(&scratch, matrix.columns, matrix.columns);
    *svd = (trnd_svd_t){.values = TRND_NEW(arena, float, matrix.columns)};
    int ret = scratch.failed || arena->failed ? TRND_FAIL_MEMORY(&context->error) : TRND_OK;
    if (ret == TRND_OK) {
        ret = trnd_parallel_ranges(gram.rows, GRAM_ROWS, multiply_range,
                                   &(product_t){turn(matrix), matrix, true, &gram}, context);
    }
    if (ret == TRND_OK) {
        ret = trnd_eigen(&gram, svd->values, &context->error);
    }
    if (ret != TRND_OK) {
        goto out;
    }

    while (svd->rank < MIN(most, gram.rows) && svd->values[svd->rank] > WEAKEST * svd->values[0]) {
        svd->rank++;
    }
    for (size_t i = 0; i < svd->rank; i++) {
        svd->values[i] = sqrtf(svd->values[i]);
    }
    const trnd_matrix_t leading = trnd_matrix_rows(&gram, 0, svd->rank);
    svd->right = trnd_matrix_new(arena, matrix.columns, svd->rank);
    ret = multiply(matrix, turn(view(&leading)), arena, &svd->left, context);
    if (ret == TRND_OK) {
        trnd_matrix_transpose(&leading, &svd->right);
        divide_columns(&svd->left, svd->values);
    }
out:
    trnd_arena_free(&scratch);
    return ret;
}

/* Replaces `basis` by orthonormal columns that span matrix * basis. */
static int map_basis(view_t matrix, trnd_matrix_t *basis, trnd_arena_t *arena,
                     trnd_context_t *context)
{
    trnd_matrix_t image;
    trnd_svd_t svd;
    int ret = multiply(matrix, view(basis), arena, &image, context);
    if (ret == TRND_OK) {
        ret = exact_svd(view(&image), image.columns, arena, &svd, context);
    }
    if (ret == TRND_OK) {
        *basis = svd.left;
    }
    return ret;
}

static int narrowed_svd(view_t matrix, size_t most, trnd_arena_t *arena, trnd_svd_t *svd,
                        trnd_context_t *context)
{
    trnd_arena_t scratch = {0};
    trnd_matrix_t basis = trnd_matrix_new(&scratch, matrix.columns, most + SPARE_DIRECTIONS);
    int ret = trnd_arena_check(&scratch, &context->error);
    for (size_t i = 0; ret == TRND_OK && i < basis.rows * basis.columns; i++) {
        basis.values[i] = trnd_random_mix(0, i) % 2 == 0 ? 1.0F : -1.0F;
    }
    for (int half = 0; ret == TRND_OK && half < 2 * NARROWING_ROUNDS; half++) {
        ret = map_basis(half % 2 == 0 ? matrix : turn(matrix), &basis, &scratch, context);
    }

    trnd_matrix_t narrow;
    if (ret == TRND_OK) {
        ret = multiply(matrix, view(&basis), &scratch, &narrow, context);
    }
    if (ret == TRND_OK) {
        ret = exact_svd(view(&narrow), most, arena, svd, context);
    }
    if (ret == TRND_OK) {
        ret = multiply(view(&basis), view(&svd->right), arena, &svd->right, context);
    }
    trnd_arena_free(&scratch);
    return ret;
}

int trnd_svd(const trnd_matrix_t *matrix, size_t most, trnd_arena_t *arena, trnd_svd_t *svd,
             trnd_context_t *context)
{
    const bool wide = matrix->columns > matrix->rows;
    const view_t tall = wide ? turn(view(matrix)) : view(matrix);
    const bool narrow = tall.columns > LONGEST_EXACT_SIDE && tall.columns / 3 > most;
    const int ret = (narrow ? narrowed_svd : exact_svd)(tall, most, arena, svd, context);
    if (ret == TRND_OK && wide) {
        *svd = (trnd_svd_t){svd->rank, svd->values, svd->right, svd->left};
    }
    return ret;
}
