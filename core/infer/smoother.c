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
#include <lapacke.h>
#include <math.h>
#include <string.h>

#include "core/base/svd.h"
#include "core/measure/pearson.h"

enum {
    MOST_COMPONENTS = 512,
    MOST_EXACT_ROWS = 4096,
    LANDMARKS = 1024,
    TASK_ROWS = 256,
    TASK_REGULATORS = 64,
};

static const float KERNEL_SHARPNESS = 2.5F;
static const float KERNEL_RIDGE = 4;
static const float LINEAR_RIDGE = 1;
static const float LANDMARK_JITTER = 0.01F; /* landmarks may repeat each other */

static float dot(const float *x, const float *y, size_t count)
{
    return cblas_sdot((int)count, x, 1, y, 1);
}

static float sum(const float *values, size_t count)
{
    float total = 0;
#pragma omp simd reduction(+ : total)
    for (size_t i = 0; i < count; i++) {
        total += values[i];
    }
    return total;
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

/* Fills the lower triangle of `factor` with the Cholesky factor of the rows' kernel plus a ridge.
 */
static int factor_kernel(const trnd_matrix_t *white, float ridge, trnd_matrix_t *factor,
                         trnd_error_t *error)
{
    const int rows = (int)white->rows;
    cblas_ssyrk(CblasRowMajor, CblasLower, CblasNoTrans, rows, (int)white->columns, 1.0F,
                white->values, (int)MAX(white->columns, 1), 0.0F, factor->values, rows);
    for (size_t row = 0; row < white->rows; row++) {
        sharpen(trnd_matrix_row(factor, row), row + 1);
        trnd_matrix_row(factor, row)[row] += ridge;
    }
    /* To LAPACK, which goes by columns, our lower triangle is the upper. */
    if (LAPACKE_spotrf_work(LAPACK_COL_MAJOR, 'U', rows, factor->values, rows) != 0) {
        return TRND_FAIL(error, TRND_ERR_NUMERIC, "the kernel is not positive definite");
    }
    return TRND_OK;
}

static void mirror_lower_triangle(trnd_matrix_t *matrix)
{
    enum {
        TILE = 32
    };
    for (size_t top = 0; top < matrix->rows; top += TILE) {
        const size_t bottom = MIN(top + TILE, matrix->rows);
        for (size_t column = 0; column < bottom; column++) {
            for (size_t row = MAX(top, column + 1); row < bottom; row++) {
                trnd_matrix_row(matrix, column)[row] = trnd_matrix_row(matrix, row)[column];
            }
        }
    }
}

/* Making a smoother */

static int allocate(trnd_smoother_t *smoother, trnd_matrix_t matrix, bool factored,
                    trnd_arena_t *arena, trnd_error_t *error)
{
    *smoother = (trnd_smoother_t){
        .matrix = matrix,
        .factored = factored,
        .scales = TRND_NEW(arena, float, matrix.rows),
        .sums = TRND_NEW(arena, float, matrix.rows),
        .lengths = TRND_NEW(arena, float, matrix.rows),
    };
    return trnd_arena_check(arena, error);
}

/* S is the identity less ridge * inverse(kernel + ridge), so that inverse serves in its place. */
static int exact_kernel(trnd_smoother_t *smoother, const trnd_matrix_t *white, trnd_arena_t *arena,
                        trnd_error_t *error)
{
    const size_t rows = white->rows;
    trnd_matrix_t inverse = trnd_matrix_new(arena, rows, rows);
    int ret = allocate(smoother, inverse, false, arena, error);
    if (ret == TRND_OK) {
        ret = factor_kernel(white, KERNEL_RIDGE, &inverse, error);
    }
    if (ret != TRND_OK) {
        return ret;
    }
    /* It fails only on a zero pivot, which the factorisation has ruled out. */
    LAPACKE_spotri_work(LAPACK_COL_MAJOR, 'U', (int)rows, inverse.values, (int)rows);
    mirror_lower_triangle(&inverse);
    for (size_t row = 0; row < rows; row++) {
        float *values = trnd_matrix_row(&inverse, row);
        const float scale = -1 / values[row];
        values[row] = 0;
        smoother->scales[row] = scale;
        smoother->sums[row] = scale * sum(values, rows);
        smoother->lengths[row] = -scale * sqrtf(dot(values, values, rows));
    }
    return TRND_OK;
}

/* S is factor * factor'. A regression's factor has orthogonal columns. */
static int from_factor(trnd_smoother_t *smoother, trnd_matrix_t factor, bool regression,
                       trnd_arena_t *arena, trnd_error_t *error)
{
    float *sums = TRND_NEW(arena, float, factor.columns);
    float *squares = TRND_NEW(arena, float, factor.columns);
    const int ret = allocate(smoother, factor, true, arena, error);
    if (ret != TRND_OK) {
        return ret;
    }
    for (size_t row = 0; row < factor.rows; row++) {
        const float *values = trnd_matrix_row(&factor, row);
        for (size_t column = 0; column < factor.columns; column++) {
            sums[column] += values[column];
            squares[column] += values[column] * values[column];
        }
    }
    for (size_t row = 0; row < factor.rows; row++) {
        const float *values = trnd_matrix_row(&factor, row);
        const float own = dot(values, values, factor.columns);
        float square = 0;
#pragma omp simd reduction(+ : square)
        for (size_t column = 0; column < factor.columns; column++) {
            square += values[column] * values[column] * squares[column];
        }
        const float scale = regression ? 1 / (1 - own) : 1;
        smoother->scales[row] = scale;
        smoother->sums[row] = scale * (dot(values, sums, factor.columns) - own);
        smoother->lengths[row] = scale * sqrtf(fmaxf(square - own * own, 0));
    }
    return TRND_OK;
}

/* Multiplies the components in `left` by value / sqrt(value^2 + ridge). The result is the factor of
 * S for ridge regression on the decomposed matrix. */
static void shrink(trnd_matrix_t *left, const float *values, float ridge)
{
    float gains[MAX(MOST_COMPONENTS, LANDMARKS)];
    for (size_t column = 0; column < left->columns; column++) {
        gains[column] = values[column] / sqrtf(values[column] * values[column] + ridge);
    }
    for (size_t row = 0; row < left->rows; row++) {
        for (size_t column = 0; column < left->columns; column++) {
            trnd_matrix_row(left, row)[column] *= gains[column];
        }
    }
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
        .embedded = trnd_matrix_new(&scratch, white->rows, LANDMARKS),
    };
    int ret = trnd_arena_check(&scratch, &context->error);
    if (ret == TRND_OK) {
        for (size_t i = 0; i < LANDMARKS; i++) {
            memcpy(trnd_matrix_row(&embedding.landmarks, i),
                   trnd_matrix_row(white, i * white->rows / LANDMARKS),
                   white->columns * sizeof(float));
        }
        ret = factor_kernel(&embedding.landmarks, LANDMARK_JITTER, &embedding.factor,
                            &context->error);
    }
    if (ret == TRND_OK) {
        ret = trnd_parallel_ranges(white->rows, TASK_ROWS, embed_range, &embedding, context);
    }
    trnd_svd_t svd;
    if (ret == TRND_OK) {
        ret = trnd_svd(&embedding.embedded, LANDMARKS, arena, &svd, context);
    }
    if (ret == TRND_OK) {
        shrink(&svd.left, svd.values, KERNEL_RIDGE);
        ret = from_factor(smoother, svd.left, true, arena, &context->error);
    }
    trnd_arena_free(&scratch);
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
    if (ret != TRND_OK) {
        return ret;
    }

    trnd_matrix_t white = trnd_matrix_copy(arena, &svd.left);
    ret = trnd_arena_check(arena, &context->error);
    if (ret == TRND_OK) {
        shrink(&white, svd.values, whitening_ridge(&svd));
        trnd_matrix_unit_rows(&white);
        ret = from_factor(&smoothers->likeness, white, false, arena, &context->error);
    }
    if (ret == TRND_OK) {
        shrink(&svd.left, svd.values, LINEAR_RIDGE);
        ret = from_factor(&smoothers->linear, svd.left, true, arena, &context->error);
    }
    if (ret == TRND_OK) {
        ret = white.rows <= MOST_EXACT_ROWS
                  ? exact_kernel(&smoothers->kernel, &white, arena, &context->error)
                  : landmark_kernel(&smoothers->kernel, &white, arena, context);
    }
    return ret;
}

size_t trnd_smoothers_memory(size_t rows, size_t samples)
{
    const size_t side = MIN(MIN(rows, samples), 3 * MOST_COMPONENTS);
    const size_t decomposing = rows * samples + 3 * side * side;
    const size_t components = (rows + samples) * MIN(side, MOST_COMPONENTS);
    const size_t exact_rows = MIN(rows, MOST_EXACT_ROWS);
    const size_t landmarks = rows > exact_rows ? (2 * rows + 5 * LANDMARKS) * LANDMARKS : 0;
    const size_t kernel = MAX(exact_rows * exact_rows, landmarks);
    return (MAX(decomposing + 4 * components, kernel) + 2 * components) * sizeof(float);
}

/* Using a smoother */

typedef struct {
    const trnd_smoother_t *smoother;
    const trnd_network_t *network;
    const float *labels;
    trnd_matrix_t sums; /* by regulator: its targets' rows of the matrix, times their labels */
    trnd_matrix_t *predictions;
} application_t;

static float label(const application_t *application, size_t link)
{
    return application->labels == NULL ? 1 : application->labels[link];
}

static int apply_range(void *shared, size_t first, size_t end, size_t worker,
                       trnd_context_t *context)
{
    (void)worker;
    (void)context;
    const application_t *application = shared;
    const trnd_smoother_t *smoother = application->smoother;
    const trnd_matrix_t *matrix = &smoother->matrix;
    const trnd_network_t *network = application->network;
    const trnd_matrix_t sums = trnd_matrix_rows(&application->sums, first, end - first);
    trnd_matrix_t predictions = trnd_matrix_rows(application->predictions, first, end - first);

    memset(sums.values, 0, sums.rows * sums.columns * sizeof(float));
    for (size_t i = network->first[first]; i < network->first[end]; i++) {
        const trnd_link_t *link = &network->links[i];
        cblas_saxpy((int)sums.columns, label(application, i), trnd_matrix_row(matrix, link->target),
                    1, trnd_matrix_row(&sums, link->regulator - first), 1);
    }
    if (smoother->factored) {
        trnd_matrix_multiply_rows(&sums, matrix, &predictions);
        for (size_t i = network->first[first]; i < network->first[end]; i++) {
            const trnd_link_t *link = &network->links[i];
            const float *own = trnd_matrix_row(matrix, link->target);
            trnd_matrix_row(&predictions, link->regulator - first)[link->target] -=
                label(application, i) * dot(own, own, matrix->columns);
        }
    }
    for (size_t regulator = 0; regulator < predictions.rows; regulator++) {
        for (size_t row = 0; row < predictions.columns; row++) {
            trnd_matrix_row(&predictions, regulator)[row] *= smoother->scales[row];
        }
    }
    return TRND_OK;
}

int trnd_smoother_apply(const trnd_smoother_t *smoother, const trnd_network_t *network,
                        const float *labels, trnd_matrix_t *predictions, trnd_context_t *context)
{
    trnd_arena_t scratch = {0};
    application_t application = {smoother, network, labels, *predictions, predictions};
    if (smoother->factored) {
        application.sums = trnd_matrix_new(&scratch, predictions->rows, smoother->matrix.columns);
    }
    int ret = trnd_arena_check(&scratch, &context->error);
    if (ret == TRND_OK) {
        ret = trnd_parallel_ranges(predictions->rows, TASK_REGULATORS, apply_range, &application,
                                   context);
    }
    trnd_arena_free(&scratch);
    return ret;
}

float trnd_smoother_weight(const trnd_smoother_t *smoother, size_t row, size_t other)
{
    if (row == other) {
        return 0;
    }
    const trnd_matrix_t *matrix = &smoother->matrix;
    const float *values = trnd_matrix_row(matrix, row);
    return smoother->scales[row] *
           (smoother->factored ? dot(values, trnd_matrix_row(matrix, other), matrix->columns)
                               : values[other]);
}
