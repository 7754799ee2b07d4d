/* What is reported is not the mixed model's shrunk activity. Each regulator in turn is estimated by
 * generalised least squares, with the others as random effects. Those alike to it are left out for
 * this, or each of two twins would explain the other away. */
#include "core/activity/footprint_fit.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>

#include "core/activity/mixed_model.h"

/* An activity needs this share of its footprint's weight. */
static const double least_observed_share = 0.1;

/* What one regulator's own operons add up to. */
typedef struct {
    double weight; /* with which its estimate would hold a true activity of 1 */
    double squares;
    double fourths;
} reach_t;

typedef struct {
    trnd_mixed_model_t model;
    double *readers; /* side by side: how to mix the sums into each regulator's own estimate */
    reach_t *reaches;
    double *seen;  /* rows by columns: the weight of its operons that have a value */
    double *marks; /* workers by columns: 1 where an operon has a value */
} reading_t;

/* The inverse, restricted to a set of rows and inverted again, is the precision of those rows with
 * all others integrated out. One line of it reads one regulator as if the set held no other. */
static int find_readers(const reading_t *work, trnd_arena_t *arena, trnd_error_t *error)
{
    const trnd_mixed_model_t *model = &work->model;
    const trnd_network_t *alike = &model->footprints->alike;
    const size_t side = model->side;
    size_t most = 0;
    for (size_t row = 0; row < alike->regulator_count; row++) {
        most = MAX(most, trnd_regulon_size(alike, row));
    }
    const size_t room = most * most;
    double *block = TRND_NEW(arena, double, room);
    double *line = TRND_NEW(arena, double, most);
    const int ret = trnd_arena_check(arena, error);
    for (size_t row = 0; ret == TRND_OK && row < alike->regulator_count; row++) {
        const trnd_link_t *set = trnd_regulon(alike, row);
        const size_t size = trnd_regulon_size(alike, row);
        for (size_t i = 0; i < size * size; i++) {
            block[i] = model->inverse[set[i / size].target * side + set[i % size].target];
        }
        for (size_t i = 0; i < size; i++) {
            line[i] = set[i].target == row;
        }
        const int count = (int)size;
        if (LAPACKE_dposv_work(LAPACK_COL_MAJOR, 'L', count, 1, block, count, line, count) != 0) {
            return TRND_MIXED_FAIL(error);
        }
        for (size_t i = 0; i < size; i++) {
            cblas_daxpy((int)side, line[i], model->inverse + set[i].target * side, 1,
                        work->readers + row * side, 1);
        }
    }
    return ret;
}

static void weigh_term(const reading_t *work, size_t operon, const trnd_term_t *own,
                       const double *marks)
{
    const trnd_mixed_model_t *model = &work->model;
    const trnd_footprints_t *footprints = model->footprints;
    const double *reader = work->readers + own->row * model->side;
    double reading = 0;
    for (size_t i = footprints->first[operon]; i < footprints->first[operon + 1]; i++) {
        reading += reader[footprints->terms[i].row] * footprints->terms[i].sign;
    }
    const double weight = model->weights[operon] * reading * own->sign;
    const double square = model->weights[operon] * reading * reading;
    work->reaches[own->row].weight += weight;
    work->reaches[own->row].squares += square;
    work->reaches[own->row].fourths += square * square;
    cblas_daxpy((int)model->columns, weight, marks, 1, work->seen + own->row * model->columns, 1);
}

static int weigh_rows(void *shared, size_t first, size_t end, size_t worker,
                      trnd_context_t *context)
{
    (void)context;
    const reading_t *work = shared;
    const trnd_mixed_model_t *model = &work->model;
    double *marks = work->marks + worker * model->columns;
    for (size_t operon = 0; operon < model->footprints->operon_count; operon++) {
        const trnd_term_t *own = trnd_footprints_seek(model->footprints, operon, first);
        const trnd_term_t *stop = trnd_footprints_seek(model->footprints, operon, end);
        for (size_t j = 0; own < stop && j < model->columns; j++) {
            marks[j] = trnd_matrix_row(&model->observed, operon)[j] > 0;
        }
        for (; own < stop; own++) {
            weigh_term(work, operon, own, marks);
        }
    }
    return TRND_OK;
}

/* The readings take the place of the shrunk activities. */
static int read_columns(void *shared, size_t first, size_t end, size_t worker,
                        trnd_context_t *context)
{
    (void)worker;
    (void)context;
    const reading_t *work = shared;
    trnd_mixed_model_mix(&work->model, work->readers, first, end, work->model.shrunk);
    return TRND_OK;
}

static void fill_fit(const reading_t *work, trnd_footprint_fit_t *fit)
{
    const trnd_mixed_model_t *model = &work->model;
    for (size_t row = 0; row < fit->activities.rows; row++) {
        const reach_t *reach = &work->reaches[row];
        const bool readable = reach->weight > TRND_MIXED_LEAST_PENALTY * TRND_MIXED_LEAST_PENALTY;
        fit->errors[row] = readable ? sqrt(model->noise.value / reach->weight) : NAN;
        fit->kurtosis[row] = model->kurtosis * reach->fourths / (reach->squares * reach->squares);
        for (size_t i = row * model->columns; i < (row + 1) * model->columns; i++) {
            const bool enough = readable && work->seen[i] > least_observed_share * reach->weight;
            fit->activities.values[i] = enough ? (float)(model->shrunk[i] / work->seen[i]) : NAN;
        }
    }
    fit->freedom = model->noise.freedom;
}

int trnd_footprint_fit(const trnd_footprints_t *footprints, const trnd_matrix_t *values,
                       trnd_arena_t *arena, trnd_footprint_fit_t *fit, trnd_context_t *context)
{
    const size_t rows = footprints->row_count;
    *fit = (trnd_footprint_fit_t){
        .activities = trnd_matrix_new(arena, rows, values->columns),
        .errors = TRND_NEW(arena, double, rows),
        .kurtosis = TRND_NEW(arena, double, rows),
    };
    trnd_arena_t scratch = {0};
    reading_t work = {
        .readers = trnd_arena_alloc(&scratch, (rows + 1) * (rows + 1), sizeof(double)),
        .reaches = TRND_NEW(&scratch, reach_t, rows),
        .seen = trnd_arena_alloc(&scratch, rows * values->columns, sizeof(double)),
        .marks = trnd_arena_alloc(&scratch, context->threads * values->columns, sizeof(double)),
    };
    int ret = trnd_arena_check(arena, &context->error);
    if (ret == TRND_OK) {
        ret = trnd_mixed_model_fit(&work.model, footprints, values, &scratch, context);
    }
    if (ret == TRND_OK) {
        ret = find_readers(&work, &scratch, &context->error);
    }
    if (ret == TRND_OK) {
        ret = trnd_parallel_ranges(rows, TRND_FOOTPRINT_TASK_ROWS, weigh_rows, &work, context);
    }
    if (ret == TRND_OK) {
        ret = trnd_parallel_ranges(values->columns, TRND_MIXED_TASK_COLUMNS, read_columns, &work,
                                   context);
    }
    if (ret == TRND_OK) {
        fill_fit(&work, fit);
    }
    trnd_arena_free(&scratch);
    return ret;
}

size_t trnd_footprint_fit_memory(size_t regulators, size_t genes, size_t columns)
{
    return 4 * regulators * (regulators + columns) * sizeof(double) +
           2 * genes * columns * sizeof(float);
}
