/* Ridge regression predicts labels y by S y, for a symmetric S that does not depend on y. The
 * prediction for row i from a fit without that row is (S y - S[i][i] y[i]) / (1 - S[i][i]), so one
 * factorisation gives every leave-one-out fit (Allen 1974).
 *
 * The kernel compares profiles after soft whitening, which keeps the few strong responses that most
 * genes share, such as to growth rate, from hiding the many narrow ones. Where there are too many
 * rows to invert it, it is spanned by landmark rows (Nystrom's method; Williams and Seeger 2001).
 */
#include "core/infer/smoother.h"

#include <cblas.h>
#include <glib.h>
#include <math.h>
#include <string.h>

#include "core/base/cholesky.h"
#include "core/base/product.h"
#include "core/base/svd.h"
#include "core/measure/pearson.h"

enum {
    MOST_COMPONENTS = 512,
    MOST_EXACT_ROWS = 4096,
    LANDMARKS = 1024,
    MOST_COLUMNS = MAX(MOST_COMPONENTS, LANDMARKS), /* of a factor */
    TASK_ROWS = 256,
};

static const float KERNEL_SHARPNESS = 2.5F;
static const float KERNEL_RIDGE = 4;
static const float LINEAR_RIDGE = 1;
static const float LANDMARK_JITTER = 0.01F; /* landmarks may repeat each other */

static float dot(const float *x, const float *y, size_t count)
{
    return cblas_sdot((int)count, x, 1, y, 1);
}

/* The kernel */

/* Turns correlations into nearly exp(sharpness * (c - 1)). A power is a kernel too, and quicker. */
static void sharpen(float *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        float value = 1 + KERNEL_SHARPNESS / 8 * (values[i] - 1);
        value *= value;
        value *= value;
        values[i] = value * value;
    }
}

static int sharpen_triangle(void *shared, size_t first, size_t end, size_t worker,
                            trnd_context_t *context)
{
    (void)worker;
    (void)context;
    for (size_t row = first; row < end; row++) {
        sharpen(trnd_matrix_row(shared, row), row + 1);
    }
    return TRND_OK;
}

/* Fills the lower triangle of `kernel` with the rows' kernel plus a ridge. */
static int fill_kernel(const trnd_matrix_t *white, float ridge, trnd_matrix_t *kernel,
                       trnd_context_t *context)
{
    int ret = trnd_product_gram(trnd_view(white), kernel, context);
    if (ret == TRND_OK) {
        ret = trnd_parallel_ranges(kernel->rows, TASK_ROWS, sharpen_triangle, kernel, context);
    }
    for (size_t row = 0; row < kernel->rows; row++) {
        trnd_matrix_row(kernel, row)[row] += ridge;
    }
    return ret;
}

/* A smoother from its matrix */

/* Check the arena before use. */
static trnd_smoother_t smoother_of(trnd_matrix_t matrix, bool factored, trnd_arena_t *arena)
{
    return (trnd_smoother_t){
        .matrix = matrix,
        .factored = factored,
        .own = TRND_NEW(arena, float, matrix.rows),
        .scales = TRND_NEW(arena, float, matrix.rows),
        .sums = TRND_NEW(arena, float, matrix.rows),
        .lengths = TRND_NEW(arena, float, matrix.rows),
    };
}

/* S is the identity less ridge * inverse(kernel + ridge), so that inverse serves in its place. */
static int measure_inverse(void *shared, size_t first, size_t end, size_t worker,
                           trnd_context_t *context)
{
    (void)worker;
    (void)context;
    const trnd_smoother_t *smoother = shared;
    const size_t rows = smoother->matrix.rows;
    for (size_t row = first; row < end; row++) {
        float *values = trnd_matrix_row(&smoother->matrix, row);
        const float scale = -1 / values[row];
        values[row] = 0;
        smoother->scales[row] = scale;
        smoother->sums[row] = scale * trnd_sum(values, rows);
        smoother->lengths[row] = -scale * sqrtf(dot(values, values, rows));
    }
    return TRND_OK;
}

/* S is factor * factor', where the factor is the left singular vectors, each times a gain. */
typedef struct {
    trnd_smoother_t *smoother;
    const trnd_matrix_t *left;
    bool regression; /* if not, the factor's rows are scaled to length 1 */
    float gains[MOST_COLUMNS];
    float sums[MOST_COLUMNS];
    float squares[MOST_COLUMNS];
} factoring_t;

static int fill_factor(void *shared, size_t first, size_t end, size_t worker,
                       trnd_context_t *context)
{
    (void)worker;
    (void)context;
    const factoring_t *factoring = shared;
    trnd_matrix_t rows = trnd_matrix_rows(&factoring->smoother->matrix, first, end - first);
    for (size_t row = 0; row < rows.rows; row++) {
        const float *left = trnd_matrix_row(factoring->left, first + row);
        float *values = trnd_matrix_row(&rows, row);
#pragma omp simd
        for (size_t column = 0; column < rows.columns; column++) {
            values[column] = left[column] * factoring->gains[column];
        }
    }
    if (!factoring->regression) {
        trnd_matrix_unit_rows(&rows);
    }
    return TRND_OK;
}

static void sum_columns(factoring_t *factoring)
{
    const trnd_matrix_t *factor = &factoring->smoother->matrix;
    for (size_t row = 0; row < factor->rows; row++) {
        const float *values = trnd_matrix_row(factor, row);
#pragma omp simd
        for (size_t column = 0; column < factor->columns; column++) {
            factoring->sums[column] += values[column];
            factoring->squares[column] += values[column] * values[column];
        }
    }
}

/* The lengths hold if the factor's columns are orthogonal, as a regression's are. */
static int measure_factor(void *shared, size_t first, size_t end, size_t worker,
                          trnd_context_t *context)
{
    (void)worker;
    (void)context;
    const factoring_t *factoring = shared;
    const trnd_smoother_t *smoother = factoring->smoother;
    const size_t columns = smoother->matrix.columns;
    for (size_t row = first; row < end; row++) {
        const float *values = trnd_matrix_row(&smoother->matrix, row);
        const float own = dot(values, values, columns);
        float square = 0;
#pragma omp simd reduction(+ : square)
        for (size_t column = 0; column < columns; column++) {
            square += values[column] * values[column] * factoring->squares[column];
        }
        const float scale = factoring->regression ? 1 / (1 - own) : 1;
        smoother->own[row] = own;
        smoother->scales[row] = scale;
        smoother->sums[row] = scale * (dot(values, factoring->sums, columns) - own);
        smoother->lengths[row] = scale * sqrtf(fmaxf(square - own * own, 0));
    }
    return TRND_OK;
}

/* A gain of value / sqrt(value^2 + ridge) makes S that of ridge regression on the decomposed
 * matrix. A regression takes the place of the left vectors, and the other kind leaves them as they
 * are. */
static int from_svd(trnd_smoother_t *smoother, const trnd_svd_t *svd, float ridge, bool regression,
                    trnd_arena_t *arena, trnd_context_t *context)
{
    const size_t rows = svd->left.rows;
    *smoother =
        smoother_of(regression ? svd->left : trnd_matrix_new(arena, rows, svd->rank), true, arena);
    factoring_t factoring = {smoother, &svd->left, .regression = regression};
    for (size_t i = 0; i < svd->rank; i++) {
        factoring.gains[i] = svd->values[i] / sqrtf(svd->values[i] * svd->values[i] + ridge);
    }
    int ret = trnd_arena_check(arena, &context->error);
    if (ret == TRND_OK) {
        ret = trnd_parallel_ranges(rows, TASK_ROWS, fill_factor, &factoring, context);
    }
    if (ret == TRND_OK) {
        sum_columns(&factoring);
        ret = trnd_parallel_ranges(rows, TASK_ROWS, measure_factor, &factoring, context);
    }
    return ret;
}

/* The three smoothers */

static int exact_kernel(trnd_smoother_t *smoother, const trnd_matrix_t *white, trnd_arena_t *arena,
                        trnd_context_t *context)
{
    *smoother = smoother_of(trnd_matrix_new(arena, white->rows, white->rows), false, arena);
    int ret = trnd_arena_check(arena, &context->error);
    if (ret == TRND_OK) {
        ret = fill_kernel(white, KERNEL_RIDGE, &smoother->matrix, context);
    }
    if (ret == TRND_OK) {
        ret = trnd_cholesky_invert(&smoother->matrix, context);
    }
    if (ret == TRND_OK) {
        ret = trnd_parallel_ranges(white->rows, TASK_ROWS, measure_inverse, smoother, context);
    }
    return ret;
}

typedef struct {
    const trnd_matrix_t *white;
    trnd_matrix_t landmarks;
    trnd_matrix_t factor;   /* of the landmarks' kernel */
    trnd_matrix_t embedded; /* rows whose products are nearly the kernel */
} embedding_t;

static int embed_range(void *shared, size_t first, size_t end, size_t worker,
                       trnd_context_t *context)
{
    (void)worker;
    (void)context;
    const embedding_t *embedding = shared;
    const trnd_matrix_t rows = trnd_matrix_rows(embedding->white, first, end - first);
    trnd_matrix_t embedded = trnd_matrix_rows(&embedding->embedded, first, end - first);
    trnd_matrix_multiply_rows(&rows, &embedding->landmarks, &embedded);
    sharpen(embedded.values, embedded.rows * LANDMARKS);
    cblas_strsm(CblasRowMajor, CblasRight, CblasLower, CblasTrans, CblasNonUnit, (int)embedded.rows,
                LANDMARKS, 1.0F, embedding->factor.values, LANDMARKS, embedded.values, LANDMARKS);
    return TRND_OK;
}

static int landmark_kernel(trnd_smoother_t *smoother, const trnd_matrix_t *white,
                           trnd_arena_t *arena, trnd_context_t *context)
{
    trnd_arena_t scratch = {0};
    embedding_t embedding = {
        .white = white,
        .landmarks = trnd_matrix_new(&scratch, LANDMARKS, white->columns),
        .factor = trnd_matrix_new(&scratch, LANDMARKS, LANDMARKS),
        .embedded = trnd_matrix_new(arena, white->rows, LANDMARKS),
    };
    float values[LANDMARKS];
    int ret = trnd_arena_check(arena->failed ? arena : &scratch, &context->error);
    if (ret == TRND_OK) {
        for (size_t i = 0; i < LANDMARKS; i++) {
            memcpy(trnd_matrix_row(&embedding.landmarks, i),
                   trnd_matrix_row(white, i * white->rows / LANDMARKS),
                   white->columns * sizeof(float));
        }
        ret = fill_kernel(&embedding.landmarks, LANDMARK_JITTER, &embedding.factor, context);
    }
    if (ret == TRND_OK) {
        ret = trnd_cholesky_factor(&embedding.factor, LANDMARKS, context);
    }
    if (ret == TRND_OK) {
        ret = trnd_parallel_ranges(white->rows, TASK_ROWS, embed_range, &embedding, context);
    }
    trnd_arena_free(&scratch);
    if (ret == TRND_OK) {
        ret = trnd_svd_in_place(&embedding.embedded, values, context);
    }
    if (ret == TRND_OK) {
        const trnd_svd_t svd = {LANDMARKS, values, .left = embedding.embedded};
        ret = from_svd(smoother, &svd, KERNEL_RIDGE, true, arena, context);
    }
    return ret;
}

/* Components stronger than this are levelled, and weaker ones fade. The median stands for noise;
 * the mean takes over where, with nearly as many samples as rows, the median falls to nothing. */
static float whitening_ridge(const trnd_svd_t *svd)
{
    if (svd->rank == 0) {
        return 1;
    }
    const float median = svd->values[svd->rank / 2];
    const float mean_square = dot(svd->values, svd->values, svd->rank) / (float)svd->rank;
    return 4 * median * median + mean_square / 2;
}

int trnd_smoothers_init(trnd_smoothers_t *smoothers, const trnd_matrix_t *expression,
                        trnd_arena_t *arena, trnd_context_t *context)
{
    trnd_arena_t scratch = {0};
    trnd_matrix_t unit;
    trnd_svd_t svd;
    int ret = trnd_pearson_prepare(expression, &scratch, &unit, context);
    if (ret == TRND_OK) {
        ret = trnd_svd(&unit, MOST_COMPONENTS, arena, &svd, context);
    }
    trnd_arena_free(&scratch);
    if (ret == TRND_OK) {
        ret = from_svd(&smoothers->likeness, &svd, whitening_ridge(&svd), false, arena, context);
    }
    if (ret == TRND_OK) {
        ret = from_svd(&smoothers->linear, &svd, LINEAR_RIDGE, true, arena, context);
    }
    if (ret == TRND_OK) {
        ret = (expression->rows <= MOST_EXACT_ROWS ? exact_kernel : landmark_kernel)(
            &smoothers->kernel, &smoothers->likeness.matrix, arena, context);
    }
    return ret;
}

size_t trnd_smoothers_memory(size_t rows, size_t samples)
{
    const size_t side = MIN(MIN(rows, samples), 3 * MOST_COMPONENTS);
    const size_t decomposing = rows * samples + 3 * side * side;
    const size_t components = (rows + samples) * MIN(side, MOST_COMPONENTS);
    const size_t exact_rows = MIN(rows, MOST_EXACT_ROWS);
    const size_t landmarks = rows > exact_rows ? (rows + 6 * LANDMARKS) * LANDMARKS : 0;
    const size_t kernel = MAX(exact_rows * (exact_rows + TASK_ROWS), landmarks);
    return (MAX(decomposing + 4 * components, kernel) + 2 * components) * sizeof(float);
}
