/* Newton's method, with each step halved until it lowers the loss. */
#include "core/infer/ranker/logistic.h"

#include <cblas.h>
#include <glib.h>
#include <lapacke.h>
#include <string.h>

enum {
    MOST_STEPS = 50,
    MOST_HALVINGS = 20,
    BLOCK_ROWS = 512,
};

/* A step that promises to lower the loss by less than this is the last. */
static const double SETTLED = 0.01;

trnd_examples_t trnd_examples_new(trnd_arena_t *arena, size_t count, size_t terms)
{
    return (trnd_examples_t){trnd_matrix_new(arena, count, terms), TRND_NEW(arena, bool, count),
                             TRND_NEW(arena, float, count)};
}

typedef struct {
    const trnd_examples_t *examples;
    const float *stiffness;
    const float *start;
    float *log_odds; /* by example, at the weights whose loss was last taken */
    double *block;   /* some examples' terms, scaled */
    double *hessian;
    double *gradient;
    double *step;
    float *trial;
} fit_t;

static double loss_at(fit_t *fit, const float *weights)
{
    const trnd_examples_t *examples = fit->examples;
    const trnd_matrix_t *terms = &examples->terms;
    cblas_sgemv(CblasRowMajor, CblasNoTrans, (int)terms->rows, (int)terms->columns, 1.0F,
                terms->values, (int)terms->columns, weights, 1, 0.0F, fit->log_odds, 1);
    double loss = 0;
    for (size_t i = 0; i < terms->rows; i++) {
        const float wrong = examples->positive[i] ? -fit->log_odds[i] : fit->log_odds[i];
        loss += examples->counts[i] * (fmaxf(wrong, 0) + log1pf(expf(-fabsf(wrong))));
    }
    for (size_t term = 0; term < terms->columns; term++) {
        const double move = weights[term] - fit->start[term];
        loss += fit->stiffness[term] / 2 * move * move;
    }
    return loss;
}

/* In doubles: terms may repeat each other, and only the stiffness then keeps the Hessian definite.
 */
static void add_derivatives(fit_t *fit, size_t first, size_t end)
{
    const trnd_examples_t *examples = fit->examples;
    const size_t size = examples->terms.columns;
    for (size_t i = first; i < end; i++) {
        const float *terms = trnd_matrix_row(&examples->terms, i);
        const double chance = trnd_logistic(fit->log_odds[i]);
        const double slope = examples->counts[i] * (chance - examples->positive[i]);
        const double scale = sqrt(examples->counts[i] * chance * (1 - chance));
        for (size_t term = 0; term < size; term++) {
            fit->gradient[term] += slope * terms[term];
            fit->block[(i - first) * size + term] = scale * terms[term];
        }
    }
    cblas_dsyrk(CblasColMajor, CblasLower, CblasNoTrans, (int)size, (int)(end - first), 1.0,
                fit->block, (int)size, 1.0, fit->hessian, (int)size);
}

/* `weights` are those whose loss was last taken. */
static int find_step(fit_t *fit, const float *weights, trnd_error_t *error)
{
    const trnd_matrix_t *terms = &fit->examples->terms;
    const size_t size = terms->columns;
    memset(fit->hessian, 0, size * size * sizeof(double));
    for (size_t term = 0; term < size; term++) {
        fit->gradient[term] = fit->stiffness[term] * (weights[term] - fit->start[term]);
        fit->hessian[term * size + term] = fit->stiffness[term];
    }
    for (size_t first = 0; first < terms->rows; first += BLOCK_ROWS) {
        add_derivatives(fit, first, MIN(first + BLOCK_ROWS, terms->rows));
    }
    memcpy(fit->step, fit->gradient, size * sizeof(double));
    if (LAPACKE_dposv_work(LAPACK_COL_MAJOR, 'L', (int)size, 1, fit->hessian, (int)size, fit->step,
                           (int)size) != 0) {
        return TRND_FAIL(error, TRND_ERR_NUMERIC, "the ranker's weights could not be fitted");
    }
    return TRND_OK;
}

/* Takes as much of the step as lowers `*loss`; false if none does. */
static bool take_step(fit_t *fit, float *weights, double *loss)
{
    const size_t size = fit->examples->terms.columns;
    for (int halvings = 0; halvings < MOST_HALVINGS; halvings++) {
        for (size_t term = 0; term < size; term++) {
            fit->trial[term] = weights[term] - (float)ldexp(fit->step[term], -halvings);
        }
        const double trial_loss = loss_at(fit, fit->trial);
        if (trial_loss <= *loss) {
            memcpy(weights, fit->trial, size * sizeof(float));
            *loss = trial_loss;
            return true;
        }
    }
    return false;
}

int trnd_logistic_fit(const trnd_examples_t *examples, const float *stiffness, float *weights,
                      trnd_error_t *error)
{
    const size_t size = examples->terms.columns;
    trnd_arena_t arena = {0};
    fit_t fit = {
        .examples = examples,
        .stiffness = stiffness,
        .start = trnd_matrix_copy(&arena, &(trnd_matrix_t){1, size, weights}).values,
        .log_odds = TRND_NEW(&arena, float, examples->terms.rows),
        .block = trnd_arena_alloc(&arena, BLOCK_ROWS * size, sizeof(double)),
        .hessian = trnd_arena_alloc(&arena, size * size, sizeof(double)),
        .gradient = TRND_NEW(&arena, double, size),
        .step = TRND_NEW(&arena, double, size),
        .trial = TRND_NEW(&arena, float, size),
    };
    int ret = trnd_arena_check(&arena, error);
    double loss = ret == TRND_OK ? loss_at(&fit, weights) : 0;
    for (int steps = 0; ret == TRND_OK && steps < MOST_STEPS; steps++) {
        ret = find_step(&fit, weights, error);
        if (ret == TRND_OK && (!take_step(&fit, weights, &loss) ||
                               cblas_ddot((int)size, fit.gradient, 1, fit.step, 1) / 2 < SETTLED)) {
            break;
        }
    }
    trnd_arena_free(&arena);
    return ret;
}
