/* Unknowns are eliminated one by one from the last, for as long as their rows are mostly zeros.
 * Each fills in some of the rows before it. What is left is a dense core, which BLAS takes. */
#include "core/activity/normal.h"

#include <cblas.h>
#include <glib.h>

#include "core/base/cholesky.h"

enum {
    SPARSE_SHARE = 4, /* a row is sparse if at most one in so many of its values is not zero */
    SIDES_PER_TASK = 240,
};

trnd_normal_t trnd_normal_new(trnd_arena_t *arena, size_t unknowns)
{
    /* Room for the sparse rows, and for the first that turns out not to be. */
    const size_t room = unknowns * unknowns / 2 / SPARSE_SHARE + unknowns;
    return (trnd_normal_t){
        .square = trnd_matrix_new(arena, unknowns, unknowns),
        .ends = TRND_NEW(arena, size_t, unknowns + 1),
        .columns = TRND_NEW(arena, uint32_t, room),
    };
}

/* Takes a row from those before it, and leaves in it the multiples that did so. False, with nothing
 * changed, if it is a row for the core. */
static bool eliminate(trnd_normal_t *normal, size_t row)
{
    float *values = trnd_matrix_row(&normal->square, row);
    uint32_t *columns = normal->columns + normal->ends[row + 1];
    size_t count = 0;
    for (uint32_t column = 0; column < row; column++) {
        columns[count] = column;
        count += values[column] != 0;
    }
    if (count * SPARSE_SHARE > row || !(values[row] > 0)) {
        return false;
    }
    normal->ends[row] = normal->ends[row + 1] + count;
    for (size_t i = count; i-- > 0;) {
        float *other = trnd_matrix_row(&normal->square, columns[i]);
        const float multiple = values[columns[i]] / values[row];
        for (size_t j = 0; j <= i; j++) {
            other[columns[j]] -= multiple * values[columns[j]];
        }
        values[columns[i]] = multiple;
    }
    return true;
}

typedef struct {
    const trnd_normal_t *normal;
    trnd_matrix_t *sides;
} solving_t;

static int solve_range(void *shared, size_t first, size_t end, size_t worker,
                       trnd_context_t *context)
{
    (void)worker;
    (void)context;
    const trnd_normal_t *normal = ((const solving_t *)shared)->normal;
    const trnd_matrix_t *sides = ((const solving_t *)shared)->sides;
    const trnd_matrix_t *square = &normal->square;
    const int count = (int)(end - first);
    for (size_t row = square->rows; row-- > normal->core;) {
        const float *values = trnd_matrix_row(square, row);
        float *side = trnd_matrix_row(sides, row) + first;
        for (size_t i = normal->ends[row + 1]; i < normal->ends[row]; i++) {
            float *other = trnd_matrix_row(sides, normal->columns[i]) + first;
            cblas_saxpy(count, -values[normal->columns[i]], side, 1, other, 1);
        }
        cblas_sscal(count, 1 / values[row], side, 1);
    }
    for (int pass = 0; normal->core > 0 && pass < 2; pass++) {
        cblas_strsm(CblasRowMajor, CblasLeft, CblasLower, pass == 0 ? CblasNoTrans : CblasTrans,
                    CblasNonUnit, (int)normal->core, count, 1, square->values, (int)square->columns,
                    sides->values + first, (int)sides->columns);
    }
    for (size_t row = normal->core; row < square->rows; row++) {
        const float *values = trnd_matrix_row(square, row);
        float *side = trnd_matrix_row(sides, row) + first;
        for (size_t i = normal->ends[row + 1]; i < normal->ends[row]; i++) {
            const float *other = trnd_matrix_row(sides, normal->columns[i]) + first;
            cblas_saxpy(count, -values[normal->columns[i]], other, 1, side, 1);
        }
    }
    return TRND_OK;
}

int trnd_normal_solve(trnd_normal_t *normal, trnd_matrix_t *sides, trnd_context_t *context)
{
    normal->core = normal->square.rows;
    while (normal->core > 0 && eliminate(normal, normal->core - 1)) {
        normal->core--;
    }
    int ret = trnd_cholesky_factor(&normal->square, normal->core, context);
    if (ret == TRND_OK) {
        ret = trnd_parallel_ranges(sides->columns, SIDES_PER_TASK, solve_range,
                                   &(solving_t){normal, sides}, context);
    }
    return ret;
}
