/* A dense matrix of floats, stored by rows. A row is a variable, such as a gene, and a column is a
 * sample. Floats hold more digits than any expression measurement, and halve the work of BLAS. */
#ifndef TRND_BASE_MATRIX_H
#define TRND_BASE_MATRIX_H

#include <stddef.h>

#include "core/base/arena.h"

/* A view: the arena that the values came from owns them. */
typedef struct {
    size_t rows;
    size_t columns;
    float *values;
} trnd_matrix_t;

/* A matrix of zeros. Check the arena before use. */
trnd_matrix_t trnd_matrix_new(trnd_arena_t *arena, size_t rows, size_t columns);

/* Check the arena before use. */
trnd_matrix_t trnd_matrix_copy(trnd_arena_t *arena, const trnd_matrix_t *source);

static inline float *trnd_matrix_row(const trnd_matrix_t *matrix, size_t row)
{
    return matrix->values + row * matrix->columns;
}

/* A view of `count` rows from `first` on. */
static inline trnd_matrix_t trnd_matrix_rows(const trnd_matrix_t *matrix, size_t first,
                                             size_t count)
{
    return (trnd_matrix_t){count, matrix->columns, trnd_matrix_row(matrix, first)};
}

static inline float trnd_sum(const float *values, size_t count)
{
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < count; i++) {
        sum += values[i];
    }
    return sum;
}

void trnd_matrix_transpose(const trnd_matrix_t *source, trnd_matrix_t *turned);

/* Subtracts each row's mean. */
void trnd_matrix_centre_rows(trnd_matrix_t *matrix);

/* Scales each row to length 1; a row of zeros stays as it is. After centring, the product of two
 * such rows is their Pearson correlation. */
void trnd_matrix_unit_rows(trnd_matrix_t *matrix);

/* product = left * right, on the calling thread. */
void trnd_matrix_multiply(const trnd_matrix_t *left, const trnd_matrix_t *right,
                          trnd_matrix_t *product);

/* product = left * right', on the calling thread: each row of `left` with each row of `right`. */
void trnd_matrix_multiply_rows(const trnd_matrix_t *left, const trnd_matrix_t *right,
                               trnd_matrix_t *product);

#endif
