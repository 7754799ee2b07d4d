/* A linear mixed model of operons' mean values: the sum of sign * activity over their regulators,
 * plus a shift that all share, plus noise.
 *
 * The noise of an operon with n genes has the variance correlation + (1 - correlation) / n, times a
 * common scale; both are estimated. Activities have a heavy-tailed prior, fitted by re-estimating
 * each regulator's own variance (MacKay 1992). So one that moves much is hardly shrunk, and leaves
 * nothing of itself in the regulators that share some of its targets.
 */
#include "core/activity/mixed_model.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>
#include <string.h>

enum {
    ROUNDS = 5
};

/* The prior: Student's t, in units of one gene's noise. */
static const double prior_freedom = 4;
static const double prior_variance = 0.04;
/* The first round shrinks little. From the prior's own penalty, large changes in many regulators
 * would pass for noise, and that noise would keep them shrunk in every later round. */
static const double first_penalty = 1;
static const double least_noise = 1e-12;

/* Of one column's residuals. */
struct trnd_scatter {
    double count;
    double squares;
    double fourths;
};

static void average_operons(trnd_mixed_model_t *model, const trnd_matrix_t *values)
{
    const uint32_t *operon_of = model->footprints->operon_of;
    double squares = 0;
    for (size_t gene = 0; gene < values->rows; gene++) {
        if (operon_of[gene] == TRND_NONE) {
            continue;
        }
        const float *row = trnd_matrix_row(values, gene);
        float *means = trnd_matrix_row(&model->means, operon_of[gene]);
        float *observed = trnd_matrix_row(&model->observed, operon_of[gene]);
        for (size_t j = 0; j < model->columns; j++) {
            if (!isnan(row[j])) {
                const float step = row[j] - means[j];
                model->within.freedom += observed[j] > 0;
                means[j] += step / ++observed[j];
                squares += (double)step * (row[j] - means[j]);
            }
        }
    }
    model->within.value = squares / fmax(model->within.freedom, 1);
}

/* Takes each column's mean away, so that a missing operon, at 0, pulls on no regulator. */
static int centre_columns(trnd_mixed_model_t *model, trnd_arena_t *arena, trnd_error_t *error)
{
    double *sums = TRND_NEW(arena, double, model->columns);
    double *counts = TRND_NEW(arena, double, model->columns);
    int ret = trnd_arena_check(arena, error);
    for (size_t operon = 0; ret == TRND_OK && operon < model->means.rows; operon++) {
        for (size_t j = 0; j < model->columns; j++) {
            sums[j] += trnd_matrix_row(&model->means, operon)[j];
            counts[j] += trnd_matrix_row(&model->observed, operon)[j] > 0;
        }
    }
    for (size_t operon = 0; ret == TRND_OK && operon < model->means.rows; operon++) {
        for (size_t j = 0; j < model->columns; j++) {
            if (trnd_matrix_row(&model->observed, operon)[j] > 0) {
                trnd_matrix_row(&model->means, operon)[j] -= (float)(sums[j] / counts[j]);
            }
        }
    }
    return ret;
}

void trnd_mixed_model_mix(const trnd_mixed_model_t *model, const double *mixes, size_t first,
                          size_t end, double *result)
{
    const int side = (int)model->side;
    const int columns = (int)model->columns;
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, side, (int)(end - first), side, 1, mixes,
                side, model->sums + first, columns, 0, result + first, columns);
}

static int factor_products(void *shared, trnd_context_t *context)
{
    const trnd_mixed_model_t *model = shared;
    const int side = (int)model->side;
    cblas_daxpy(side, 1, model->penalties, 1, model->factor, side + 1);
    if (LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'L', side, model->factor, side) != 0) {
        return TRND_MIXED_FAIL(&context->error);
    }
    return TRND_OK;
}

/* From the diagonal on, rows of the inverse depend only on the factor from there on. So solving for
 * them costs no more than LAPACK's inverse, which cannot be shared among threads. */
static int invert_rows(void *shared, size_t first, size_t end, size_t worker,
                       trnd_context_t *context)
{
    (void)worker;
    (void)context;
    const trnd_mixed_model_t *model = shared;
    const size_t side = model->side;
    for (size_t row = first; row < end; row++) {
        memset(model->inverse + row * side + first, 0, (side - first) * sizeof(double));
        model->inverse[row * side + row] = 1;
    }
    const size_t corner = first * side + first;
    LAPACKE_dpotrs_work(LAPACK_COL_MAJOR, 'L', (int)(side - first), (int)(end - first),
                        model->factor + corner, (int)side, model->inverse + corner, (int)side);
    for (size_t column = end; column < side; column++) {
        cblas_dcopy((int)(end - first), model->inverse + first * side + column, (int)side,
                    model->inverse + column * side + first, 1);
    }
    return TRND_OK;
}

static void take_means(const trnd_mixed_model_t *model, size_t operon, size_t first, size_t end)
{
    for (size_t j = first; j < end; j++) {
        model->line[j] = trnd_matrix_row(&model->means, operon)[j];
    }
}

static int sum_columns(void *shared, size_t first, size_t end, size_t worker,
                       trnd_context_t *context)
{
    (void)worker;
    (void)context;
    const trnd_mixed_model_t *model = shared;
    const trnd_footprints_t *footprints = model->footprints;
    for (size_t row = 0; row < model->side; row++) {
        memset(model->sums + row * model->columns + first, 0, (end - first) * sizeof(double));
    }
    for (size_t operon = 0; operon < footprints->operon_count; operon++) {
        take_means(model, operon, first, end);
        for (size_t i = footprints->first[operon]; i < footprints->first[operon + 1]; i++) {
            const trnd_term_t term = footprints->terms[i];
            cblas_daxpy((int)(end - first), model->weights[operon] * term.sign, model->line + first,
                        1, model->sums + term.row * model->columns + first, 1);
        }
    }
    return TRND_OK;
}

static int sum_means(void *shared, trnd_context_t *context)
{
    trnd_mixed_model_t *model = shared;
    return trnd_parallel_ranges(model->columns, TRND_MIXED_TASK_COLUMNS, sum_columns, model,
                                context);
}

/* Finds the activities, and how the operons scatter about them. */
static int solve_columns(void *shared, size_t first, size_t end, size_t worker,
                         trnd_context_t *context)
{
    (void)worker;
    (void)context;
    const trnd_mixed_model_t *model = shared;
    const trnd_footprints_t *footprints = model->footprints;
    trnd_mixed_model_mix(model, model->inverse, first, end, model->shrunk);
    memset(model->scatters + first, 0, (end - first) * sizeof *model->scatters);
    for (size_t operon = 0; operon < footprints->operon_count; operon++) {
        take_means(model, operon, first, end);
        for (size_t i = footprints->first[operon]; i < footprints->first[operon + 1]; i++) {
            const trnd_term_t term = footprints->terms[i];
            cblas_daxpy((int)(end - first), -term.sign,
                        model->shrunk + term.row * model->columns + first, 1, model->line + first,
                        1);
        }
        for (size_t j = first; j < end; j++) {
            if (trnd_matrix_row(&model->observed, operon)[j] > 0) {
                const double square = model->weights[operon] * model->line[j] * model->line[j];
                model->scatters[j].count++;
                model->scatters[j].squares += square;
                model->scatters[j].fourths += square * square;
            }
        }
    }
    return TRND_OK;
}

static int solve(trnd_mixed_model_t *model, trnd_context_t *context)
{
    const trnd_footprints_t *footprints = model->footprints;
    for (size_t operon = 0; operon < footprints->operon_count; operon++) {
        model->weights[operon] =
            1 / (model->correlation + (1 - model->correlation) / footprints->sizes[operon]);
    }
    int ret = trnd_footprints_products(footprints, model->weights, model->factor, context);
    if (ret == TRND_OK) {
        ret = trnd_parallel_pair(factor_products, sum_means, model, context);
    }
    if (ret == TRND_OK) {
        ret = trnd_parallel_ranges(model->side, TRND_FOOTPRINT_TASK_ROWS, invert_rows, model,
                                   context);
    }
    if (ret == TRND_OK) {
        ret = trnd_parallel_ranges(model->columns, TRND_MIXED_TASK_COLUMNS, solve_columns, model,
                                   context);
    }
    return ret;
}

/* How far the data, and not the prior, decide an activity: from 0 to 1. */
static double determination(const trnd_mixed_model_t *model, size_t row)
{
    return 1 - model->penalties[row] * model->inverse[row * model->side + row];
}

static void measure_noise(trnd_mixed_model_t *model)
{
    const trnd_footprints_t *footprints = model->footprints;
    double count = 0;
    double squares = 0;
    double fourths = 0;
    for (size_t j = 0; j < model->columns; j++) {
        count += model->scatters[j].count;
        squares += model->scatters[j].squares;
        fourths += model->scatters[j].fourths;
    }
    double fitted = 0;
    for (size_t row = 0; row < model->side; row++) {
        fitted += determination(model, row);
    }
    const double freedom = fmax(count * (1 - fitted / (double)footprints->operon_count), 1);
    model->noise = (trnd_variance_t){fmax(squares / freedom, least_noise), freedom};
    model->kurtosis = fmax(count * fourths / (squares * squares) - 3, 0);
}

static void update_variances(trnd_mixed_model_t *model)
{
    model->correlation = fmax(1 - model->within.value / model->noise.value, 0);
    for (size_t row = 0; row + 1 < model->side; row++) {
        const double *shrunk = model->shrunk + row * model->columns;
        const double squares = cblas_ddot((int)model->columns, shrunk, 1, shrunk, 1);
        const double penalty =
            (prior_freedom + (double)model->columns * determination(model, row)) /
            (prior_freedom * prior_variance + squares / model->noise.value);
        model->penalties[row] = fmax(penalty, TRND_MIXED_LEAST_PENALTY);
    }
}

/* Check the arena before use. */
static trnd_mixed_model_t new_model(const trnd_footprints_t *footprints, size_t columns,
                                    trnd_arena_t *arena)
{
    const size_t side = footprints->row_count + 1;
    const size_t square = side * side;
    const size_t cells = side * columns;
    return (trnd_mixed_model_t){
        .footprints = footprints,
        .side = side,
        .columns = columns,
        .means = trnd_matrix_new(arena, footprints->operon_count, columns),
        .observed = trnd_matrix_new(arena, footprints->operon_count, columns),
        .correlation = 0.5,
        .weights = TRND_NEW(arena, double, footprints->operon_count),
        .penalties = TRND_NEW(arena, double, side),
        .factor = TRND_NEW(arena, double, square),
        .inverse = TRND_NEW(arena, double, square),
        .sums = TRND_NEW(arena, double, cells),
        .shrunk = TRND_NEW(arena, double, cells),
        .line = TRND_NEW(arena, double, columns),
        .scatters = TRND_NEW(arena, struct trnd_scatter, columns),
    };
}

int trnd_mixed_model_fit(trnd_mixed_model_t *model, const trnd_footprints_t *footprints,
                         const trnd_matrix_t *values, trnd_arena_t *arena, trnd_context_t *context)
{
    *model = new_model(footprints, values->columns, arena);
    int ret = trnd_arena_check(arena, &context->error);
    if (ret == TRND_OK) {
        for (size_t row = 0; row < footprints->row_count; row++) {
            model->penalties[row] = first_penalty;
        }
        average_operons(model, values);
        ret = centre_columns(model, arena, &context->error);
    }
    for (int round = 0; ret == TRND_OK && round < ROUNDS; round++) {
        if (round > 0) {
            update_variances(model);
        }
        ret = solve(model, context);
        measure_noise(model);
    }
    return ret;
}
