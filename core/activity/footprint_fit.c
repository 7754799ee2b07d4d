/* A linear mixed model of operons' mean values: the sum of sign * activity over their regulators,
 * plus a shift that all share, plus noise.
 *
 * The noise of an operon with n genes has the variance correlation + (1 - correlation) / n, times a
 * common scale; both are estimated. Activities have a heavy-tailed prior, fitted by re-estimating
 * each regulator's own variance (MacKay 1992). So one that moves much is hardly shrunk, and leaves
 * nothing of itself in the regulators that share some of its targets.
 *
 * What is reported is not the shrunk activity. Each regulator in turn is estimated by generalised
 * least squares, with the others as random effects. Those alike to it are left out for this, or
 * each of two twins would explain the other away.
 */
#include "core/activity/footprint_fit.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>
#include <string.h>

#include "core/measure/significance.h"

enum {
    ROUNDS = 5
};

/* The prior: Student's t, in units of one gene's noise. */
static const double prior_freedom = 4;
static const double prior_variance = 0.04;
/* The first round shrinks little. From the prior's own penalty, large changes in many regulators
 * would pass for noise, and that noise would keep them shrunk in every later round. */
static const double first_penalty = 1;
/* These keep the equations regular on data with no noise. */
static const double least_penalty = 1e-4;
static const double least_noise = 1e-12;
/* An activity needs this share of its footprint's weight. */
static const double least_observed_share = 0.1;

typedef struct {
    const trnd_footprints_t *footprints;
    size_t side; /* the footprints' rows, and one for the shift */
    size_t columns;

    trnd_matrix_t means;    /* by operon; one that is missing stands at its column's mean */
    trnd_matrix_t observed; /* by operon: how many of its genes have a value */
    trnd_variance_t within; /* of genes about their operon's mean */

    double correlation;
    double *weights;   /* by operon */
    double *penalties; /* by row: the noise over the activity's prior variance */

    double *products; /* side by side: of the footprints */
    double *inverse;  /* side by side: of the products plus the penalties */
    double *sums;     /* side by columns: of the footprints times the means */
    double *shrunk;   /* side by columns: the activities */
    double *line;     /* one operon's values, by column */
    trnd_variance_t noise;
    double kurtosis;

    double *readers; /* rows by side: how to mix the sums into each regulator's own estimate */
    double *seen;    /* rows by columns: the weight of its operons that have a value */
} model_t;

static void average_operons(model_t *model, const trnd_matrix_t *values)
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
static int centre_columns(model_t *model, trnd_arena_t *arena, trnd_error_t *error)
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

/* Inverts a symmetric matrix in place. */
static int invert(double *matrix, size_t side, trnd_error_t *error)
{
    const lapack_int n = (lapack_int)side;
    if (LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'L', n, matrix, n) != 0 ||
        LAPACKE_dpotri_work(LAPACK_COL_MAJOR, 'L', n, matrix, n) != 0) {
        return TRND_FAIL(error, TRND_ERR_NUMERIC, "the regulators' footprints cannot be fitted");
    }
    for (size_t a = 0; a < side; a++) {
        for (size_t b = 0; b < a; b++) {
            matrix[a * side + b] = matrix[b * side + a];
        }
    }
    return TRND_OK;
}

/* result = the first `rows` rows of `mixes` * the model's sums. */
static void mix_sums(const model_t *model, const double *mixes, size_t rows, double *result)
{
    const int side = (int)model->side;
    const int columns = (int)model->columns;
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)rows, columns, side, 1, mixes, side,
                model->sums, columns, 0, result, columns);
}

static void take_means(model_t *model, size_t operon)
{
    for (size_t j = 0; j < model->columns; j++) {
        model->line[j] = trnd_matrix_row(&model->means, operon)[j];
    }
}

static int solve(model_t *model, trnd_error_t *error)
{
    const trnd_footprints_t *footprints = model->footprints;
    const size_t side = model->side;
    memset(model->sums, 0, side * model->columns * sizeof *model->sums);
    for (size_t operon = 0; operon < footprints->operon_count; operon++) {
        const double weight =
            1 / (model->correlation + (1 - model->correlation) / footprints->sizes[operon]);
        model->weights[operon] = weight;
        take_means(model, operon);
        for (size_t i = footprints->first[operon]; i < footprints->first[operon + 1]; i++) {
            const trnd_term_t term = footprints->terms[i];
            cblas_daxpy((int)model->columns, weight * term.sign, model->line, 1,
                        model->sums + term.row * model->columns, 1);
        }
    }
    trnd_footprints_products(footprints, model->weights, model->products);
    memcpy(model->inverse, model->products, side * side * sizeof *model->inverse);
    for (size_t row = 0; row < side; row++) {
        model->inverse[row * side + row] += model->penalties[row];
    }
    int ret = invert(model->inverse, side, error);
    if (ret == TRND_OK) {
        mix_sums(model, model->inverse, side, model->shrunk);
    }
    return ret;
}

/* How far the data, and not the prior, decide an activity: from 0 to 1. */
static double determination(const model_t *model, size_t row)
{
    return 1 - model->penalties[row] * model->inverse[row * model->side + row];
}

static void measure_noise(model_t *model)
{
    const trnd_footprints_t *footprints = model->footprints;
    double count = 0;
    double squares = 0;
    double fourths = 0;
    for (size_t operon = 0; operon < footprints->operon_count; operon++) {
        const float *observed = trnd_matrix_row(&model->observed, operon);
        take_means(model, operon);
        for (size_t i = footprints->first[operon]; i < footprints->first[operon + 1]; i++) {
            const trnd_term_t term = footprints->terms[i];
            cblas_daxpy((int)model->columns, -term.sign, model->shrunk + term.row * model->columns,
                        1, model->line, 1);
        }
        for (size_t j = 0; j < model->columns; j++) {
            if (observed[j] > 0) {
                const double square = model->weights[operon] * model->line[j] * model->line[j];
                count++;
                squares += square;
                fourths += square * square;
            }
        }
    }
    double fitted = 0;
    for (size_t row = 0; row < model->side; row++) {
        fitted += determination(model, row);
    }
    const double freedom = fmax(count * (1 - fitted / (double)footprints->operon_count), 1);
    model->noise = (trnd_variance_t){fmax(squares / freedom, least_noise), freedom};
    model->kurtosis = fmax(count * fourths / (squares * squares) - 3, 0);
}

static void update_variances(model_t *model)
{
    model->correlation = fmax(1 - model->within.value / model->noise.value, 0);
    for (size_t row = 0; row + 1 < model->side; row++) {
        const double *shrunk = model->shrunk + row * model->columns;
        const double squares = cblas_ddot((int)model->columns, shrunk, 1, shrunk, 1);
        const double penalty =
            (prior_freedom + (double)model->columns * determination(model, row)) /
            (prior_freedom * prior_variance + squares / model->noise.value);
        model->penalties[row] = fmax(penalty, least_penalty);
    }
}

/* The inverse, restricted to a set of rows and inverted again, is the precision of those rows with
 * all others integrated out. One line of it reads one regulator as if the set held no other. */
static int find_readers(model_t *model, trnd_arena_t *arena, trnd_error_t *error)
{
    const trnd_network_t *alike = &model->footprints->alike;
    const size_t side = model->side;
    size_t most = 0;
    for (size_t row = 0; row < alike->regulator_count; row++) {
        most = MAX(most, trnd_regulon_size(alike, row));
    }
    const size_t room = most * most;
    double *block = TRND_NEW(arena, double, room);
    int ret = trnd_arena_check(arena, error);
    for (size_t row = 0; ret == TRND_OK && row < alike->regulator_count; row++) {
        const trnd_link_t *set = trnd_regulon(alike, row);
        const size_t size = trnd_regulon_size(alike, row);
        for (size_t i = 0; i < size * size; i++) {
            block[i] = model->inverse[set[i / size].target * side + set[i % size].target];
        }
        ret = invert(block, size, error);
        const double *line = block + (size_t)(trnd_network_find(alike, row, row) - set) * size;
        for (size_t i = 0; i < size; i++) {
            cblas_daxpy((int)side, line[i], model->inverse + set[i].target * side, 1,
                        model->readers + row * side, 1);
        }
    }
    return ret;
}

/* What one regulator's own operons add up to. */
typedef struct {
    double weight; /* with which its estimate would hold a true activity of 1 */
    double squares;
    double fourths;
} reach_t;

static void weigh_operon(model_t *model, size_t operon, reach_t *reaches)
{
    const trnd_footprints_t *footprints = model->footprints;
    const trnd_term_t *first = footprints->terms + footprints->first[operon];
    const trnd_term_t *end = footprints->terms + footprints->first[operon + 1];
    const float *observed = trnd_matrix_row(&model->observed, operon);
    for (size_t j = 0; j < model->columns; j++) {
        model->line[j] = observed[j] > 0;
    }
    for (const trnd_term_t *own = first; own + 1 < end; own++) {
        double reading = 0;
        for (const trnd_term_t *term = first; term < end; term++) {
            reading += model->readers[own->row * model->side + term->row] * term->sign;
        }
        const double weight = model->weights[operon] * reading * own->sign;
        const double square = model->weights[operon] * reading * reading;
        reaches[own->row].weight += weight;
        reaches[own->row].squares += square;
        reaches[own->row].fourths += square * square;
        cblas_daxpy((int)model->columns, weight, model->line, 1,
                    model->seen + own->row * model->columns, 1);
    }
}

static void read_activities(model_t *model, reach_t *reaches, trnd_footprint_fit_t *fit)
{
    const size_t rows = model->side - 1;
    for (size_t operon = 0; operon < model->footprints->operon_count; operon++) {
        weigh_operon(model, operon, reaches);
    }
    double *readings = model->shrunk;
    mix_sums(model, model->readers, rows, readings);
    for (size_t row = 0; row < rows; row++) {
        const reach_t *reach = &reaches[row];
        const bool readable = reach->weight > least_penalty * least_penalty;
        fit->errors[row] = readable ? sqrt(model->noise.value / reach->weight) : NAN;
        fit->kurtosis[row] = model->kurtosis * reach->fourths / (reach->squares * reach->squares);
        for (size_t i = row * model->columns; i < (row + 1) * model->columns; i++) {
            const bool enough = readable && model->seen[i] > least_observed_share * reach->weight;
            fit->activities.values[i] = enough ? (float)(readings[i] / model->seen[i]) : NAN;
        }
    }
    fit->freedom = model->noise.freedom;
}

/* Check the arena before use. */
static model_t new_model(const trnd_footprints_t *footprints, size_t columns, trnd_arena_t *arena)
{
    const size_t side = footprints->row_count + 1;
    const size_t square = side * side;
    const size_t cells = side * columns;
    return (model_t){
        .footprints = footprints,
        .side = side,
        .columns = columns,
        .means = trnd_matrix_new(arena, footprints->operon_count, columns),
        .observed = trnd_matrix_new(arena, footprints->operon_count, columns),
        .correlation = 0.5,
        .weights = TRND_NEW(arena, double, footprints->operon_count),
        .penalties = TRND_NEW(arena, double, side),
        .products = TRND_NEW(arena, double, square),
        .inverse = TRND_NEW(arena, double, square),
        .sums = TRND_NEW(arena, double, cells),
        .shrunk = TRND_NEW(arena, double, cells),
        .line = TRND_NEW(arena, double, columns),
        .readers = TRND_NEW(arena, double, square),
        .seen = TRND_NEW(arena, double, cells),
    };
}

int trnd_footprint_fit(const trnd_footprints_t *footprints, const trnd_matrix_t *values,
                       trnd_arena_t *arena, trnd_footprint_fit_t *fit, trnd_error_t *error)
{
    const size_t rows = footprints->row_count;
    *fit = (trnd_footprint_fit_t){
        .activities = trnd_matrix_new(arena, rows, values->columns),
        .errors = TRND_NEW(arena, double, rows),
        .kurtosis = TRND_NEW(arena, double, rows),
    };
    trnd_arena_t scratch = {0};
    model_t model = new_model(footprints, values->columns, &scratch);
    reach_t *reaches = TRND_NEW(&scratch, reach_t, rows);
    int ret = trnd_arena_check(arena->failed ? arena : &scratch, error);
    if (ret == TRND_OK) {
        for (size_t row = 0; row < rows; row++) {
            model.penalties[row] = first_penalty;
        }
        average_operons(&model, values);
        ret = centre_columns(&model, &scratch, error);
    }
    for (int round = 0; ret == TRND_OK && round < ROUNDS; round++) {
        if (round > 0) {
            update_variances(&model);
        }
        ret = solve(&model, error);
        measure_noise(&model);
    }
    if (ret == TRND_OK) {
        ret = find_readers(&model, &scratch, error);
    }
    if (ret == TRND_OK) {
        read_activities(&model, reaches, fit);
    }
    trnd_arena_free(&scratch);
    return ret;
}

size_t trnd_footprint_fit_memory(size_t regulators, size_t genes, size_t columns)
{
    return 4 * regulators * (regulators + columns) * sizeof(double) +
           2 * genes * columns * sizeof(float);
}
