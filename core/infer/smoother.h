/* Leave-one-out ridge regression on expression profiles: how far the other rows of a regulon
 * predict that a row belongs to it.
 *
 * Each row's prediction is a weighted sum of the other rows' labels. The weights depend on
 * expression alone, so they are found once and serve every regulon of every network.
 */
#ifndef TRND_INFER_SMOOTHER_H
#define TRND_INFER_SMOOTHER_H

#include "core/base/context.h"
#include "core/base/matrix.h"
#include "core/base/network.h"

/* A view: an arena owns the arrays. Read-only once made, so threads may share it.
 *
 * The weight of row j for row i is scales[i] * S[i][j], or 0 if they are the same row. S is
 * symmetric: `matrix` itself, or if `factored`, matrix * matrix'. */
typedef struct {
    trnd_matrix_t matrix;
    bool factored;
    float *own; /* by row, if `factored`: S[i][i]; if not, the diagonal of `matrix` is zero */
    float *scales;
    float *sums;    /* by row: the sum of its weights */
    float *lengths; /* by row: the root of the sum of their squares; for a regression only */
} trnd_smoother_t;

/* What expression says of which rows are alike. */
typedef struct {
    trnd_smoother_t kernel;   /* ridge regression that favours a row's near neighbours */
    trnd_smoother_t linear;   /* linear ridge regression, which also uses opposite profiles */
    trnd_smoother_t likeness; /* no regression: a weight is the correlation after whitening */
} trnd_smoothers_t;

/* `expression` has a row for each possible target, such as an operon, and need not be centred. Up
 * to a few thousand rows the regressions are exact; past that, time and memory are linear. */
TRND_MUST_USE int trnd_smoothers_init(trnd_smoothers_t *smoothers, const trnd_matrix_t *expression,
                                      trnd_arena_t *arena, trnd_context_t *context);

/* The bytes that it needs at its peak, for up to so many rows. */
size_t trnd_smoothers_memory(size_t rows, size_t samples);

/* Fills `predictions`, regulators by rows, with the sum of weight * label over each regulon.
 * `labels` has a value for each link of the network; NULL means 1 for all. */
TRND_MUST_USE int trnd_smoother_apply(const trnd_smoother_t *smoother,
                                      const trnd_network_t *network, const float *labels,
                                      trnd_matrix_t *predictions, trnd_context_t *context);

/* The weight of row `other` in the prediction for `row`. */
float trnd_smoother_weight(const trnd_smoother_t *smoother, size_t row, size_t other);

#endif
