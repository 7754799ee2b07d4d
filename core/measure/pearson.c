#include "core/measure/pearson.h"

#include <cblas.h>
#include <glib.h>
#include <math.h>
#include <string.h>

#include "core/measure/significance.h"

enum {
    PREPARED_ROWS = 64, /* for each task */
    MULTIPLIED_ROWS = 512,
};

typedef struct {
    const trnd_matrix_t *values;
    trnd_matrix_t *unit;
} preparation_t;

static int prepare_range(void *shared, size_t first, size_t end, size_t worker,
                         trnd_context_t *context)
{
    (void)worker;
    (void)context;
    const preparation_t *preparation = shared;
    trnd_matrix_t rows = trnd_matrix_rows(preparation->unit, first, end - first);
    memcpy(rows.values, trnd_matrix_row(preparation->values, first),
           rows.rows * rows.columns * sizeof(float));
    trnd_matrix_centre_rows(&rows);
    trnd_matrix_unit_rows(&rows);
    return TRND_OK;
}

int trnd_pearson_prepare(const trnd_matrix_t *values, trnd_arena_t *arena, trnd_matrix_t *unit,
                         trnd_context_t *context)
{
    *unit = trnd_matrix_new(arena, values->rows, values->columns);
    int ret = trnd_arena_check(arena, &context->error);
    if (ret == TRND_OK) {
        ret = trnd_parallel_ranges(values->rows, PREPARED_ROWS, prepare_range,
                                   &(preparation_t){values, unit}, context);
    }
    return ret;
}

typedef struct {
    const trnd_matrix_t *left;
    const trnd_matrix_t *right;
    trnd_matrix_t *correlations;
} pairs_t;

static int correlate_range(void *shared, size_t first, size_t end, size_t worker,
                           trnd_context_t *context)
{
    (void)worker;
    (void)context;
    const pairs_t *pairs = shared;
    const int samples = (int)pairs->left->columns;
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, (int)pairs->left->rows, (int)(end - first),
                samples, 1.0F, pairs->left->values, samples, trnd_matrix_row(pairs->right, first),
                samples, 0.0F, pairs->correlations->values + first, (int)pairs->right->rows);
    return TRND_OK;
}

int trnd_pearson_matrix(const trnd_matrix_t *left, const trnd_matrix_t *right,
                        trnd_matrix_t *correlations, trnd_context_t *context)
{
    return trnd_parallel_ranges(right->rows, MULTIPLIED_ROWS, correlate_range,
                                &(pairs_t){left, right, correlations}, context);
}

double trnd_pearson(const float *x, const float *y, size_t count)
{
    double sum_x = 0, sum_y = 0, sum_xx = 0, sum_yy = 0, sum_xy = 0;
    /* Measured from the first sample, a constant row has sums of exactly zero. */
#pragma omp simd reduction(+ : sum_x, sum_y, sum_xx, sum_yy, sum_xy)
    for (size_t i = 0; i < count; i++) {
        const double dx = x[i] - x[0];
        const double dy = y[i] - y[0];
        sum_x += dx;
        sum_y += dy;
        sum_xx += dx * dx;
        sum_yy += dy * dy;
        sum_xy += dx * dy;
    }
    const double n = (double)count;
    const double spread = (n * sum_xx - sum_x * sum_x) * (n * sum_yy - sum_y * sum_y);
    return spread > 0 ? CLAMP((n * sum_xy - sum_x * sum_y) / sqrt(spread), -1, 1) : 0;
}

double trnd_pearson_p(double correlation, size_t count)
{
    const double freedom = (double)count - 2;
    const double unexplained = MAX(1 - correlation * correlation, 1e-12);
    return trnd_student_p(correlation * sqrt(freedom / unexplained), freedom);
}
