#include "core/measure/clr.h"

#include <math.h>

/* Of each row, or of each column: z = (score - mean) * scale. */
typedef struct {
    double *sums;
    double *squares;
    float *means;
    float *scales;
} background_t;

static background_t background_new(trnd_arena_t *arena, size_t count)
{
    return (background_t){TRND_NEW(arena, double, count), TRND_NEW(arena, double, count),
                          TRND_NEW(arena, float, count), TRND_NEW(arena, float, count)};
}

static void add_up(const trnd_matrix_t *scores, background_t *rows, background_t *columns)
{
    for (size_t row = 0; row < scores->rows; row++) {
        const float *values = trnd_matrix_row(scores, row);
        double sum = 0;
        double squares = 0;
#pragma omp simd reduction(+ : sum, squares)
        for (size_t column = 0; column < scores->columns; column++) {
            const double value = values[column];
            sum += value;
            squares += value * value;
            columns->sums[column] += value;
            columns->squares[column] += value * value;
        }
        rows->sums[row] = sum;
        rows->squares[row] = squares;
    }
}

static void settle(background_t *background, size_t count, size_t length)
{
    for (size_t i = 0; i < count; i++) {
        const double mean = background->sums[i] / (double)length;
        const double variance = background->squares[i] / (double)length - mean * mean;
        background->means[i] = (float)mean;
        /* Rounding leaves equal scores a trace of variance. */
        background->scales[i] = variance > 1e-10 * mean * mean ? (float)(1 / sqrt(variance)) : 0;
    }
}

/* max(z, 0), in a form that the compiler turns into vector code. */
static float excess(const background_t *background, size_t index, float score)
{
    const float z = (score - background->means[index]) * background->scales[index];
    return (z + fabsf(z)) / 2;
}

int trnd_clr(trnd_matrix_t *scores, trnd_context_t *context)
{
    trnd_arena_t arena = {0};
    background_t rows = background_new(&arena, scores->rows);
    background_t columns = background_new(&arena, scores->columns);
    const int ret = trnd_arena_check(&arena, &context->error);
    if (ret == TRND_OK) {
        add_up(scores, &rows, &columns);
        settle(&rows, scores->rows, scores->columns);
        settle(&columns, scores->columns, scores->rows);
        for (size_t row = 0; row < scores->rows; row++) {
            float *values = trnd_matrix_row(scores, row);
#pragma omp simd
            for (size_t column = 0; column < scores->columns; column++) {
                const float in_row = excess(&rows, row, values[column]);
                const float in_column = excess(&columns, column, values[column]);
                values[column] = sqrtf(in_row * in_row + in_column * in_column);
            }
        }
    }
    trnd_arena_free(&arena);
    return ret;
}
