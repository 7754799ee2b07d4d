/* The SVD through the Gram matrix of the shorter side, which is several times quicker than
 * bidiagonalising and as good for the strong components, the only ones that data determine. When
 * both sides are long, the shorter is first narrowed to the subspace that a few rounds of
 * multiplication draw from a random start (Halko, Martinsson and Tropp 2011). */
#include "core/base/svd.h"

#include <cblas.h>
#include <glib.h>
#include <lapacke.h>
#include <math.h>
#include <string.h>

#include "core/base/product.h"
#include "core/base/random.h"

enum {
    LONGEST_EXACT_SIDE = 1000,
    SPARE_DIRECTIONS = 16,
    NARROWING_ROUNDS = 2,
    TASK_ROWS = 256,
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

/* Fills in the rank and values, and makes `axes`: the right singular vectors, one in each row. */
static int find_axes(trnd_view_t matrix, size_t most, trnd_arena_t *arena, trnd_svd_t *svd,
                     trnd_matrix_t *axes, trnd_context_t *context)
{
    *axes = trnd_matrix_new(arena, matrix.columns, matrix.columns);
    int ret = trnd_arena_check(arena, &context->error);
    if (ret == TRND_OK) {
        ret = trnd_product_gram(trnd_view_turned(matrix), axes, context);
    }
    if (ret == TRND_OK) {
        ret = trnd_eigen(axes, svd->values, &context->error);
    }
    svd->rank = 0;
    while (ret == TRND_OK && svd->rank < MIN(most, axes->rows) &&
           svd->values[svd->rank] > WEAKEST * svd->values[0]) {
        svd->rank++;
    }
    for (size_t i = 0; i < svd->rank; i++) {
        svd->values[i] = sqrtf(svd->values[i]);
    }
    axes->rows = svd->rank;
    return ret;
}

/* After this, the matrix's products with the axes are its left singular vectors. */
static void divide_axes(trnd_matrix_t *axes, const float *values)
{
    for (size_t i = 0; i < axes->rows; i++) {
        cblas_sscal((int)axes->columns, 1 / values[i], trnd_matrix_row(axes, i), 1);
    }
}

/* Its cost is cubic in the columns. */
static int exact_svd(trnd_view_t matrix, size_t most, trnd_arena_t *arena, trnd_svd_t *svd,
                     trnd_context_t *context)
{
    trnd_arena_t scratch = {0};
    trnd_matrix_t axes;
    *svd = (trnd_svd_t){.values = TRND_NEW(arena, float, matrix.columns)};
    int ret = trnd_arena_check(arena, &context->error);
    if (ret == TRND_OK) {
        ret = find_axes(matrix, most, &scratch, svd, &axes, context);
    }
    if (ret == TRND_OK) {
        svd->right = trnd_matrix_new(arena, matrix.columns, svd->rank);
        ret = trnd_arena_check(arena, &context->error);
    }
    if (ret == TRND_OK) {
        trnd_matrix_transpose(&axes, &svd->right);
        divide_axes(&axes, svd->values);
        ret = trnd_product(matrix, trnd_view_turned(trnd_view(&axes)), arena, &svd->left, context);
    }
    trnd_arena_free(&scratch);
    return ret;
}

/* Replaces `basis` by orthonormal columns that span matrix * basis. */
static int map_basis(trnd_view_t matrix, trnd_matrix_t *basis, trnd_arena_t *arena,
                     trnd_context_t *context)
{
    trnd_matrix_t image;
    trnd_svd_t svd;
    int ret = trnd_product(matrix, trnd_view(basis), arena, &image, context);
    if (ret == TRND_OK) {
        ret = exact_svd(trnd_view(&image), image.columns, arena, &svd, context);
    }
    if (ret == TRND_OK) {
        *basis = svd.left;
    }
    return ret;
}

static int narrowed_svd(trnd_view_t matrix, size_t most, trnd_arena_t *arena, trnd_svd_t *svd,
                        trnd_context_t *context)
{
    trnd_arena_t scratch = {0};
    trnd_matrix_t basis = trnd_matrix_new(&scratch, matrix.columns, most + SPARE_DIRECTIONS);
    int ret = trnd_arena_check(&scratch, &context->error);
    for (size_t i = 0; ret == TRND_OK && i < basis.rows * basis.columns; i++) {
        basis.values[i] = trnd_random_mix(0, i) % 2 == 0 ? 1.0F : -1.0F;
    }
    for (int half = 0; ret == TRND_OK && half < 2 * NARROWING_ROUNDS; half++) {
        ret =
            map_basis(half % 2 == 0 ? matrix : trnd_view_turned(matrix), &basis, &scratch, context);
    }

    trnd_matrix_t narrow;
    if (ret == TRND_OK) {
        ret = trnd_product(matrix, trnd_view(&basis), &scratch, &narrow, context);
    }
    if (ret == TRND_OK) {
        ret = exact_svd(trnd_view(&narrow), most, arena, svd, context);
    }
    if (ret == TRND_OK) {
        ret = trnd_product(trnd_view(&basis), trnd_view(&svd->right), arena, &svd->right, context);
    }
    trnd_arena_free(&scratch);
    return ret;
}

int trnd_svd(const trnd_matrix_t *matrix, size_t most, trnd_arena_t *arena, trnd_svd_t *svd,
             trnd_context_t *context)
{
    const bool wide = matrix->columns > matrix->rows;
    const trnd_view_t tall = wide ? trnd_view_turned(trnd_view(matrix)) : trnd_view(matrix);
    const bool narrow = tall.columns > LONGEST_EXACT_SIDE && tall.columns / 3 > most;
    const int ret = (narrow ? narrowed_svd : exact_svd)(tall, most, arena, svd, context);
    if (ret == TRND_OK && wide) {
        *svd = (trnd_svd_t){svd->rank, svd->values, svd->right, svd->left};
    }
    return ret;
}

typedef struct {
    trnd_matrix_t *matrix;
    trnd_matrix_t axes;
    trnd_matrix_t copies; /* TASK_ROWS for each worker */
} turning_t;

static int turn_range(void *shared, size_t first, size_t end, size_t worker,
                      trnd_context_t *context)
{
    (void)context;
    const turning_t *turning = shared;
    const trnd_matrix_t copy = trnd_matrix_rows(&turning->copies, worker * TASK_ROWS, end - first);
    trnd_matrix_t rows = trnd_matrix_rows(turning->matrix, first, end - first);
    memcpy(copy.values, rows.values, rows.rows * rows.columns * sizeof(float));
    trnd_matrix_multiply_rows(&copy, &turning->axes, &rows);
    return TRND_OK;
}

int trnd_svd_in_place(trnd_matrix_t *matrix, float *values, trnd_context_t *context)
{
    const size_t columns = matrix->columns;
    trnd_arena_t arena = {0};
    trnd_svd_t svd = {.values = values};
    turning_t turning = {matrix,
                         .copies = trnd_matrix_new(&arena, context->threads * TASK_ROWS, columns)};
    int ret = find_axes(trnd_view(matrix), columns, &arena, &svd, &turning.axes, context);
    if (ret == TRND_OK) {
        divide_axes(&turning.axes, values);
        memset(values + svd.rank, 0, (columns - svd.rank) * sizeof(float));
        memset(trnd_matrix_row(&turning.axes, svd.rank), 0,
               (columns - svd.rank) * columns * sizeof(float));
        turning.axes.rows = columns;
        ret = trnd_parallel_ranges(matrix->rows, TASK_ROWS, turn_range, &turning, context);
    }
    trnd_arena_free(&arena);
    return ret;
}
