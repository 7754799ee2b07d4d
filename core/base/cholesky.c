/* LAPACK's own threads would change the bits of a result, so the matrix is cut into tiles, and each
 * task calls BLAS on one.
 *
 * The tiles on the diagonal are the pivot in turn: factor it, divide the tiles of its column by
 * that factor, and take the products of each two of those from the other tiles. Done below the
 * pivot, that is Cholesky's factorisation. Done above it as well, it is the sweep operator
 * (Goodnight 1979), which leaves the inverse. That takes as many operations as LAPACK's three
 * passes, and nearly all are in products of whole tiles. */
#include "core/base/cholesky.h"

#include <cblas.h>
#include <glib.h>
#include <lapacke.h>

enum {
    SIDE = 192 /* of a tile */
};

/* Rows and columns are those of tiles. */
typedef struct {
    trnd_matrix_t *square;
    int stride;
    size_t size;
    bool sweeps;
    size_t pivot;
    size_t first;          /* row and column that the pivot changes */
    size_t count;          /* of those */
    trnd_matrix_t divided; /* the pivot's column */
} tiling_t;

static size_t count_tiles(size_t size)
{
    return (size + SIDE - 1) / SIDE;
}

static int side_of(const tiling_t *tiling, size_t row)
{
    return (int)MIN(tiling->size - row * SIDE, SIDE);
}

static float *tile_at(const tiling_t *tiling, size_t row, size_t column)
{
    return trnd_matrix_row(tiling->square, row * SIDE) + column * SIDE;
}

static float *divided_at(const tiling_t *tiling, size_t row)
{
    return trnd_matrix_row(&tiling->divided, row * SIDE);
}

/* Above the pivot, the tile is stored as its mirror image, in the pivot's row. */
static int divide_tile(void *shared, size_t index, size_t worker, trnd_context_t *context)
{
    (void)worker;
    (void)context;
    const tiling_t *tiling = shared;
    const size_t pivot = tiling->pivot;
    const size_t row = tiling->first + index;
    if (row == pivot) {
        return TRND_OK;
    }
    const bool above = row < pivot;
    const enum CBLAS_SIDE from = above ? CblasLeft : CblasRight;
    const enum CBLAS_TRANSPOSE upright = above ? CblasTrans : CblasNoTrans;
    const enum CBLAS_TRANSPOSE turned = above ? CblasNoTrans : CblasTrans;
    const int height = side_of(tiling, MAX(row, pivot));
    const float *factor = tile_at(tiling, pivot, pivot);
    float *tile = tile_at(tiling, MAX(row, pivot), MIN(row, pivot));
    (tiling->sweeps ? cblas_strmm : cblas_strsm)(CblasRowMajor, from, CblasLower, turned,
                                                 CblasNonUnit, height, SIDE, 1, factor,
                                                 tiling->stride, tile, tiling->stride);
    cblas_somatcopy(CblasRowMajor, upright, height, SIDE, 1, tile, tiling->stride,
                    divided_at(tiling, row), SIDE);
    if (tiling->sweeps) {
        cblas_strmm(CblasRowMajor, from, CblasLower, upright, CblasNonUnit, height, SIDE,
                    above ? -1 : 1, factor, tiling->stride, tile, tiling->stride);
    }
    return TRND_OK;
}

static int update_tile(void *shared, size_t index, size_t worker, trnd_context_t *context)
{
    (void)worker;
    (void)context;
    const tiling_t *tiling = shared;
    const size_t row = tiling->first + index / tiling->count;
    const size_t column = tiling->first + index % tiling->count;
    const int height = side_of(tiling, row);
    const int depth = side_of(tiling, tiling->pivot);
    const float sign = row < tiling->pivot ? 1 : -1; /* above, it is part of the inverse by now */
    float *tile = tile_at(tiling, row, column);
    if (row == column && row == tiling->pivot) {
        LAPACKE_slauum_work(LAPACK_COL_MAJOR, 'U', height, tile, tiling->stride);
    } else if (row == column) {
        cblas_ssyrk(CblasRowMajor, CblasLower, CblasNoTrans, height, depth, sign,
                    divided_at(tiling, row), SIDE, 1, tile, tiling->stride);
    } else if (column < row && row != tiling->pivot && column != tiling->pivot) {
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, height, SIDE, depth, sign,
                    divided_at(tiling, row), SIDE, divided_at(tiling, column), SIDE, 1, tile,
                    tiling->stride);
    }
    return TRND_OK;
}

static int take_pivot(tiling_t *tiling, trnd_context_t *context)
{
    const size_t pivot = tiling->pivot;
    const int side = side_of(tiling, pivot);
    float *tile = tile_at(tiling, pivot, pivot);
    /* To LAPACK, which goes by columns, our lower triangle is the upper. */
    if (LAPACKE_spotrf_work(LAPACK_COL_MAJOR, 'U', side, tile, tiling->stride) != 0) {
        return TRND_FAIL(&context->error, TRND_ERR_NUMERIC, "a least-squares fit has no solution");
    }
    if (tiling->sweeps) {
        /* It needs the factor's inverse anyway, and BLAS multiplies faster than it divides. */
        LAPACKE_strtri_work(LAPACK_COL_MAJOR, 'U', 'N', side, tile, tiling->stride);
    }
    tiling->first = tiling->sweeps ? 0 : pivot + 1;
    tiling->count = count_tiles(tiling->size) - tiling->first;
    int ret = trnd_parallel_for(tiling->count, divide_tile, tiling, context);
    if (ret == TRND_OK) {
        ret = trnd_parallel_for(tiling->count * tiling->count, update_tile, tiling, context);
    }
    return ret;
}

static int take_pivots(trnd_matrix_t *square, size_t size, bool sweeps, trnd_context_t *context)
{
    trnd_arena_t arena = {0};
    tiling_t tiling = {square, (int)square->columns, size, sweeps,
                       .divided = trnd_matrix_new(&arena, size, SIDE)};
    int ret = trnd_arena_check(&arena, &context->error);
    for (; ret == TRND_OK && tiling.pivot < count_tiles(size); tiling.pivot++) {
        ret = take_pivot(&tiling, context);
    }
    trnd_arena_free(&arena);
    return ret;
}

int trnd_cholesky_factor(trnd_matrix_t *square, size_t size, trnd_context_t *context)
{
    return take_pivots(square, size, false, context);
}

/* Copies some rows of the lower triangle to their columns in the upper. */
static int mirror_range(void *shared, size_t first, size_t end, size_t worker,
                        trnd_context_t *context)
{
    (void)worker;
    (void)context;
    const trnd_matrix_t *square = shared;
    for (size_t column = 0; column < end; column++) {
        for (size_t row = MAX(first, column + 1); row < end; row++) {
            trnd_matrix_row(square, column)[row] = trnd_matrix_row(square, row)[column];
        }
    }
    return TRND_OK;
}

int trnd_cholesky_invert(trnd_matrix_t *square, trnd_context_t *context)
{
    int ret = take_pivots(square, square->rows, true, context);
    if (ret == TRND_OK) {
        ret = trnd_parallel_ranges(square->rows, SIDE, mirror_range, square, context);
    }
    return ret;
}
