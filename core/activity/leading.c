/* Lanczos iteration on matrix * matrix', with each new direction made orthogonal to all before. */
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

typedef struct {
    int steps;
    float diagonal[MOST_STEPS];
    float beside[MOST_STEPS];
} tridiagonal_t;

size_t trnd_leading_scratch(size_t rows, size_t columns)
{
    return (MOST_STEPS + 1) * rows + columns;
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

/* A guess may be exactly orthogonal to the answer; stirred with noise it is not. */
static void start(const float *guess, int size, float *direction)
{
    const float length = cblas_snrm2(size, guess, 1);
    for (int i = 0; i < size; i++) {
        const float noise = (float)(trnd_random_mix(0, (uint64_t)i) >> 40) * 0x1p-24F - 0.5F;
        direction[i] = (length > 0 ? guess[i] / length : 0) + noise / sqrtf((float)size);
    }
    cblas_sscal(size, 1 / cblas_snrm2(size, direction, 1), direction, 1);
}

/* Adds one direction, not yet of length 1, after the `steps` that there are. */
static void extend(const trnd_matrix_t *matrix, float *directions, float *image,
                   tridiagonal_t *reduced)
{
    const int rows = (int)matrix->rows;
    const int columns = (int)matrix->columns;
    const int last = reduced->steps++;
    float *next = directions + reduced->steps * rows;
    cblas_sgemv(CblasRowMajor, CblasTrans, rows, columns, 1, matrix->values, columns, next - rows,
                1, 0, image, 1);
    cblas_sgemv(CblasRowMajor, CblasNoTrans, rows, columns, 1, matrix->values, columns, image, 1, 0,
                next, 1);
    /* One pass leaves too much behind when little is left of the direction. */
    for (int pass = 0; pass < 2; pass++) {
        float shares[MOST_STEPS];
        cblas_sgemv(CblasRowMajor, CblasNoTrans, reduced->steps, rows, 1, directions, rows, next, 1,
                    0, shares, 1);
        cblas_sgemv(CblasRowMajor, CblasTrans, reduced->steps, rows, -1, directions, rows, shares,
                    1, 1, next, 1);
        reduced->diagonal[last] += shares[last];
    }
    reduced->beside[last] = (float)sqrt(cblas_dsdot(rows, next, 1, next, 1));
}

float trnd_leading_vector(const trnd_matrix_t *matrix, float tolerance, float *vector,
                          float *scratch)
{
    const int rows = (int)matrix->rows;
    float *directions = scratch + matrix->columns;
    tridiagonal_t reduced = {0};
    float weights[MOST_STEPS] = {1};
    float value = 0;
    start(vector, rows, directions);
    for (bool done = false; !done;) {
        extend(matrix, directions, scratch, &reduced);
        const int steps = reduced.steps;
        const float length = reduced.beside[steps - 1];
        done = steps == MIN(rows, MOST_STEPS) || length <= 1e-6F * reduced.diagonal[0];
        if (done || steps % STEPS_BETWEEN_CHECKS == 0) {
            value = top_eigenpair(reduced, weights);
            done |= length * fabsf(weights[steps - 1]) <= tolerance * value;
        }
        if (!done) {
            cblas_sscal(rows, 1 / length, directions + steps * rows, 1);
        }
    }
    cblas_sgemv(CblasRowMajor, CblasTrans, reduced.steps, rows, copysignf(1, weights[0]),
                directions, rows, weights, 1, 0, vector, 1);
    return sqrtf(MAX(value, 0));
}
