#include "core/base/matrix.h"

#include <cblas.h>
#include <glib.h>
#include <math.h>
#include <string.h>

trnd_matrix_t trnd_matrix_new(trnd_arena_t *arena, size_t rows, size_t columns)
{
    return (trnd_matrix_t){rows, columns, trnd_arena_alloc(arena, rows, columns * sizeof(float))};
}

trnd_matrix_t trnd_matrix_copy(trnd_arena_t *arena, const trnd_matrix_t *source)
{
    trnd_matrix_t copy = trnd_matrix_new(arena, source->rows, source->columns);
    if (copy.values != NULL) {
        memcpy(copy.values, source->values, source->rows * source->columns * sizeof(float));
    }
    return copy;
}

void trnd_matrix_transpose(const trnd_matrix_t *source, trnd_matrix_t *turned)
{
    if (source->rows > 0 && source->columns > 0) {
        cblas_somatcopy(CblasRowMajor, CblasTrans, (int)source->rows, (int)source->columns, 1.0F,
                        source->values, (int)source->columns, turned->values, (int)source->rows);
    }
}

void trnd_matrix_centre_rows(trnd_matrix_t *matrix)
{
    for (size_t row = 0; row < matrix->rows; row++) {
        float *values = trnd_matrix_row(matrix, row);
        double sum = 0;
#pragma omp simd reduction(+ : sum)
        for (size_t column = 0; column < matrix->columns; column++) {
            sum += values[column];
        }
        const float mean = (float)(sum / (double)matrix->columns);
        for (size_t column = 0; column < matrix->columns; column++) {
            values[column] -= mean;
        }
    }
}

void trnd_matrix_unit_rows(trnd_matrix_t *matrix)
{
    const int columns = (int)matrix->columns;
    for (size_t row = 0; row < matrix->rows; row++) {
        float *values = trnd_matrix_row(matrix, row);
        const double length = sqrt(cblas_dsdot(columns, values, 1, values, 1));
        if (length > 0) {
            cblas_sscal(columns, (float)(1 / length), values, 1);
        }
    }
}

static void multiply(const trnd_matrix_t *left, const trnd_matrix_t *right,
                     enum CBLAS_TRANSPOSE turn_right, trnd_matrix_t *product)
{
    /* BLAS wants a stride of at least 1, even for a matrix with no columns. */
    cblas_sgemm(CblasRowMajor, CblasNoTrans, turn_right, (int)product->rows, (int)product->columns,
                (int)left->columns, 1.0F, left->values, (int)MAX(left->columns, 1), right->values,
                (int)MAX(right->columns, 1), 0.0F, product->values, (int)MAX(product->columns, 1));
}

void trnd_matrix_multiply(const trnd_matrix_t *left, const trnd_matrix_t *right,
                          trnd_matrix_t *product)
{
    multiply(left, right, CblasNoTrans, product);
}

void trnd_matrix_multiply_rows(const trnd_matrix_t *left, const trnd_matrix_t *right,
                               trnd_matrix_t *product)
{
    multiply(left, right, CblasTrans, product);
}
