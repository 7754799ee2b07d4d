/* Cholesky's method, by rows. As the last row, the right side is divided by the factor on the way.
 */
#include "core/activity/bundle.h"

#include <glib.h>
#include <math.h>

enum {
    LANES = TRND_BUNDLE_LANES,
    GROUP = 4, /* rows that are factored together, so that an earlier row is read once for all */
};

/* Finishes one column of the rows from `top` on. The diagonal is kept as its reciprocal. */
TRND_INLINE void factor_column(trnd_lanes_t *bundle, size_t size, size_t top, size_t column)
{
    trnd_lanes_t *pivots = bundle + trnd_bundle_row(column);
    trnd_lanes_t *rows[GROUP];
    trnd_lanes_t sums[GROUP];
    for (size_t i = 0; i < GROUP; i++) {
        /* Where the column has fewer rows, one of them is done twice. */
        rows[i] = bundle + trnd_bundle_row(CLAMP(top + i, column, size));
        for (size_t lane = 0; lane < LANES; lane++) {
            sums[i][lane] = rows[i][column][lane];
        }
    }
    for (size_t k = 0; k < column; k++) {
        for (size_t i = 0; i < GROUP; i++) {
#pragma omp simd
            for (size_t lane = 0; lane < LANES; lane++) {
                sums[i][lane] -= rows[i][k][lane] * pivots[k][lane];
            }
        }
    }
    for (size_t i = 0; i < GROUP; i++) {
        const bool diagonal = rows[i] == pivots;
#pragma omp simd
        for (size_t lane = 0; lane < LANES; lane++) {
            rows[i][column][lane] =
                diagonal ? 1 / sqrtf(sums[i][lane]) : sums[i][lane] * pivots[column][lane];
        }
    }
}

TRND_INLINE void solve(trnd_lanes_t *bundle, size_t size)
{
    for (size_t top = 0; top <= size; top += GROUP) {
        for (size_t column = 0; column < MIN(top + GROUP, size); column++) {
            factor_column(bundle, size, top, column);
        }
    }
    trnd_lanes_t *sides = bundle + trnd_bundle_row(size);
    for (size_t row = size; row-- > 0;) {
        trnd_lanes_t *values = bundle + trnd_bundle_row(row);
#pragma omp simd
        for (size_t lane = 0; lane < LANES; lane++) {
            sides[row][lane] *= values[row][lane];
        }
        for (size_t column = 0; column < row; column++) {
#pragma omp simd
            for (size_t lane = 0; lane < LANES; lane++) {
                sides[column][lane] -= values[column][lane] * sides[row][lane];
            }
        }
    }
}

static void solve_portable(trnd_lanes_t *bundle, size_t size)
{
    solve(bundle, size);
}

TRND_AVX2 static void solve_avx2(trnd_lanes_t *bundle, size_t size)
{
    solve(bundle, size);
}

TRND_AVX512 static void solve_avx512(trnd_lanes_t *bundle, size_t size)
{
    solve(bundle, size);
}

bool trnd_bundle_solve(trnd_lanes_t *bundle, size_t size, trnd_cpu_t level)
{
    static void (*const solvers[TRND_CPU_LEVELS])(trnd_lanes_t *, size_t) = {
        solve_portable, solve_avx2, solve_avx512};
    solvers[level](bundle, size);

    /* A pivot that was not above zero spoils all that follows, and the first unknown comes last. */
    bool definite = true;
    for (size_t lane = 0; lane < LANES; lane++) {
        definite &= isfinite(bundle[trnd_bundle_row(size)][lane]) != 0;
    }
    return definite;
}
