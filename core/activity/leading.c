/* Lanczos iteration, with each new direction made orthogonal to all before. */
#include "core/activity/leading.h"

#include <cblas.h>
#include <glib.h>
#include <lapacke.h>
#include <math.h>

#include "core/base/random.h"

enum {
    MOST_STEPS = 48,
    STEPS_BETWEEN_CHECKS = 6,
};

/* Of the residual, as a share of the eigenvalue: beyond it floats gain nothing. */
static const float TOLERANCE = 1e-4F;

typedef struct {
    int steps;
    float diagonal[MOST_STEPS];
    float beside[MOST_STEPS];
} tridiagonal_t;

size_t trnd_leading_scratch(size_t size)
{
    return (MOST_STEPS + 1) * size;
}

/* Returns the largest eigenvalue, and fills `vector` with its eigenvector. */
static float top_eigenpair(tridiagonal_t matrix, float *vector)
{
    float values[MOST_STEPS], work[5 * MOST_STEPS];
    int found, failures[MOST_STEPS], indices[5 * MOST_STEPS];
    LAPACKE_sstevx_work(LAPACK_COL_MAJOR, 'V', 'I', matrix.steps, matrix.diagonal, matrix.beside, 0,
                        0, matrix.steps, matrix.steps, 0, &found, values, vector, MOST_STEPS, work,
                        indices, failures);
    return found > 0 ? values[0] : 0;
}

/* Noise, unlike any regular pattern, is never orthogonal to the answer. */
static void start(int size, float *direction)
{
    for (int i = 0; i < size; i++) {
        direction[i] = (float)(trnd_random_mix(0, (uint64_t)i) >> 40) * 0x1p-24F - 0.25F;
    }
    cblas_sscal(size, 1 / cblas_snrm2(size, direction, 1), direction, 1);
}

/* Adds one direction, not yet of length 1, after those that there are. */
static void extend(const trnd_matrix_t *symmetric, float *directions, tridiagonal_t *reduced)
{
    const int size = (int)symmetric->rows;
    const int last = reduced->steps++;
    float *next = directions + reduced->steps * size;
    cblas_ssymv(CblasRowMajor, CblasLower, size, 1, symmetric->values, size, next - size, 1, 0,
                next, 1);
    /* One pass leaves too much behind when little is left of the direction. */
    for (int pass = 0; pass < 2; pass++) {
        float shares[MOST_STEPS];
        cblas_sgemv(CblasRowMajor, CblasNoTrans, reduced->steps, size, 1, directions, size, next, 1,
                    0, shares, 1);
        cblas_sgemv(CblasRowMajor, CblasTrans, reduced->steps, size, -1, directions, size, shares,
                    1, 1, next, 1);
        reduced->diagonal[last] += shares[last];
    }
    reduced->beside[last] = (float)sqrt(cblas_dsdot(size, next, 1, next, 1));
}

void trnd_leading_vector(const trnd_matrix_t *symmetric, float *vector, float *scratch)
{
    const int size = (int)symmetric->rows;
    float *directions = scratch;
    tridiagonal_t reduced = {0};
    float weights[MOST_STEPS] = {1};
    start(size, directions);
    for (bool done = false; !done;) {
        extend(symmetric, directions, &reduced);
        const int steps = reduced.steps;
        const float length = reduced.beside[steps - 1];
        done = steps == MIN(size, MOST_STEPS) || length <= 1e-6F * fabsf(reduced.diagonal[0]);
        if (done || steps % STEPS_BETWEEN_CHECKS == 0) {
            const float value = top_eigenpair(reduced, weights);
            done |= length * fabsf(weights[steps - 1]) <= TOLERANCE * value;
        }
        if (!done) {
            cblas_sscal(size, 1 / length, directions + steps * size, 1);
        }
    }
    cblas_sgemv(CblasRowMajor, CblasTrans, reduced.steps, size, 1, directions, size, weights, 1, 0,
                vector, 1);
}
