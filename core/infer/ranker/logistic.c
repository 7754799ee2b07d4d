/* Newton's method, with each step halved until it lowers the loss. */
#include "core/infer/ranker/logistic.h"

#include <cblas.h>
#include <glib.h>
#include <lapacke.h>
#include <string.h>

enum {
    MOST_STEPS = 50,
    MOST_HALVINGS = 20,
    PART_ROWS = 2048, /* for each task */
    BLOCK_ROWS = 256,
};

/* A step that promises to lower the loss by less than this is the last. */
static const double SETTLED = 0.01;

trnd_examples_t trnd_examples_new(trnd_arena_t *arena, size_t count, size_t terms)
{
    return (trnd_examples_t){trnd_matrix_new(arena, count, terms), TRND_NEW(arena, bool, count),
                             TRND_NEW(arena, float, count)};
}

/* Each part of the examples has sums of its own, which are then added in order. */
typedef struct {
    double loss;
    double *gradient;
    double *hessian;
} sums_t;

typedef struct {
    const trnd_examples_t *examples;
    size_t size; /* of the weights */
    const float *stiffness;
    const float *start;
    float *trial;    /* the weights whose loss was last taken */
    float *log_odds; /* by example, at those */
    size_t part_count;
    sums_t *parts;
    sums_t total;
    double *blocks; /* for each worker: some examples' terms, scaled */
    double *step;
} fit_t;

static int sum_loss(void *shared, size_t first, size_t end, size_t worker, trnd_context_t *context)
{
    (void)worker;
    (void)context;
    const fit_t *fit = shared;
    const trnd_examples_t *examples = fit->examples;
    cblas_sgemv(CblasRowMajor, CblasNoTrans, (int)(end - first), (int)fit->size, 1,
                trnd_matrix_row(&examples->terms, first), (int)fit->size, fit->trial, 1, 0,
                fit->log_odds + first, 1);
    double loss = 0;
    for (size_t i = first; i < end; i++) {
        const float wrong = examples->positive[i] ? -fit->log_odds[i] : fit->log_odds[i];
        loss += examples->counts[i] * (fmaxf(wrong, 0) + log1pf(expf(-fabsf(wrong))));
    }
    fit->parts[first / PART_ROWS].loss = loss;
    return TRND_OK;
}

static int find_loss(fit_t *fit, trnd_context_t *context)
{
    const int ret =
        trnd_parallel_ranges(fit->examples->terms.rows, PART_ROWS, sum_loss, fit, context);
    fit->total.loss = 0;
    for (size_t part = 0; part < fit->part_count; part++) {
        fit->total.loss += fit->parts[part].loss;
    }
    for (size_t term = 0; term < fit->size; term++) {
        const double move = fit->trial[term] - fit->start[term];
        fit->total.loss += fit->stiffness[term] / 2 * move * move;
    }
    return ret;
}

/* In doubles: terms may repeat each other, and only the stiffness then keeps the Hessian definite.
 */
static void add_derivatives(const fit_t *fit, size_t first, size_t end, double *block, sums_t *sums)
{
    const trnd_examples_t *examples = fit->examples;
    const size_t size = fit->size;
    for (size_t i = first; i < end; i++) {
        const float *terms = trnd_matrix_row(&examples->terms, i);
        const double chance = trnd_logistic(fit->log_odds[i]);
        const double slope = examples->counts[i] * (chance - examples->positive[i]);
        const double scale = sqrt(examples->counts[i] * chance * (1 - chance));
#pragma omp simd
        for (size_t term = 0; term < size; term++) {
            sums->gradient[term] += slope * terms[term];
            block[(i - first) * size + term] = scale * terms[term];
        }
    }
    cblas_dsyrk(CblasColMajor, CblasLower, CblasNoTrans, (int)size, (int)(end - first), 1, block,
                (int)size, 1, sums->hessian, (int)size);
}

static int sum_derivatives(void *shared, size_t first, size_t end, size_t worker,
                           trnd_context_t *context)
{
    (void)context;
    const fit_t *fit = shared;
    sums_t *sums = &fit->parts[first / PART_ROWS];
    memset(sums->gradient, 0, fit->size * sizeof(double));
    memset(sums->hessian, 0, fit->size * fit->size * sizeof(double));
    for (; first < end; first += BLOCK_ROWS) {
        add_derivatives(fit, first, MIN(first + BLOCK_ROWS, end),
                        fit->blocks + worker * BLOCK_ROWS * fit->size, sums);
    }
    return TRND_OK;
}

/* From the trial weights. */
static int find_step(fit_t *fit, trnd_context_t *context)
{
    const int ret =
        trnd_parallel_ranges(fit->examples->terms.rows, PART_ROWS, sum_derivatives, fit, context);
    const int size = (int)fit->size;
    sums_t *total = &fit->total;
    memset(total->hessian, 0, fit->size * fit->size * sizeof(double));
    for (int term = 0; term < size; term++) {
        total->gradient[term] = fit->stiffness[term] * (fit->trial[term] - fit->start[term]);
        total->hessian[term * size + term] = fit->stiffness[term];
    }
    for (const sums_t *part = fit->parts; part < fit->parts + fit->part_count; part++) {
        cblas_daxpy(size, 1, part->gradient, 1, total->gradient, 1);
        cblas_daxpy(size * size, 1, part->hessian, 1, total->hessian, 1);
    }
    cblas_dcopy(size, total->gradient, 1, fit->step, 1);
    if (ret == TRND_OK && LAPACKE_dposv_work(LAPACK_COL_MAJOR, 'L', size, 1, total->hessian, size,
                                             fit->step, size) != 0) {
        return TRND_FAIL(&context->error, TRND_ERR_NUMERIC,
                         "the ranker's weights could not be fitted");
    }
    return ret;
}

/* Takes as much of the step as lowers the loss, and says whether there is more to gain. */
static int take_step(fit_t *fit, float *weights, bool *unsettled, trnd_context_t *context)
{
    const double before = fit->total.loss;
    int ret = TRND_OK;
    *unsettled = false;
    for (int halvings = 0; ret == TRND_OK && halvings < MOST_HALVINGS; halvings++) {
        for (size_t term = 0; term < fit->size; term++) {
            fit->trial[term] = weights[term] - (float)ldexp(fit->step[term], -halvings);
        }
        ret = find_loss(fit, context);
        if (fit->total.loss <= before) {
            memcpy(weights, fit->trial, fit->size * sizeof(float));
            *unsettled =
                cblas_ddot((int)fit->size, fit->total.gradient, 1, fit->step, 1) / 2 >= SETTLED;
            break;
        }
    }
    return ret;
}

static sums_t sums_new(trnd_arena_t *arena, size_t size)
{
    return (sums_t){0, TRND_NEW(arena, double, size),
                    trnd_arena_alloc(arena, size * size, sizeof(double))};
}

int trnd_logistic_fit(const trnd_examples_t *examples, const float *stiffness, float *weights,
                      trnd_context_t *context)
{
    const size_t size = examples->terms.columns;
    const size_t part_count = (examples->terms.rows + PART_ROWS - 1) / PART_ROWS;
    trnd_arena_t arena = {0};
    fit_t fit = {
        .examples = examples,
        .size = size,
        .stiffness = stiffness,
        .start = trnd_matrix_copy(&arena, &(trnd_matrix_t){1, size, weights}).values,
        .trial = trnd_matrix_copy(&arena, &(trnd_matrix_t){1, size, weights}).values,
        .log_odds = TRND_NEW(&arena, float, examples->terms.rows),
        .part_count = part_count,
        .parts = TRND_NEW(&arena, sums_t, part_count),
        .total = sums_new(&arena, size),
        .blocks = trnd_arena_alloc(&arena, context->threads * BLOCK_ROWS * size, sizeof(double)),
        .step = TRND_NEW(&arena, double, size),
    };
    for (size_t part = 0; fit.parts != NULL && part < part_count; part++) {
        fit.parts[part] = sums_new(&arena, size);
    }
    int ret = trnd_arena_check(&arena, &context->error);
    if (ret == TRND_OK) {
        ret = find_loss(&fit, context);
    }
    bool unsettled = true;
    for (int steps = 0; ret == TRND_OK && unsettled && steps < MOST_STEPS; steps++) {
        ret = find_step(&fit, context);
        if (ret == TRND_OK) {
            ret = take_step(&fit, weights, &unsettled, context);
        }
    }
    trnd_arena_free(&arena);
    return ret;
}
