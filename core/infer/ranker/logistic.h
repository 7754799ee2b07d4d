/* Logistic regression whose weights are drawn toward given ones. */
#ifndef TRND_INFER_RANKER_LOGISTIC_H
#define TRND_INFER_RANKER_LOGISTIC_H

#include <math.h>
#include <stdbool.h>

#include "core/base/context.h"
#include "core/base/matrix.h"

/* A view: an arena owns the arrays. */
typedef struct {
    trnd_matrix_t terms; /* a row for each example; an intercept is a column of ones */
    bool *positive;
    float *counts; /* how many cases each example stands for; it may be 0 */
} trnd_examples_t;

/* Room for examples, none of which counts yet. Check the arena before use. */
trnd_examples_t trnd_examples_new(trnd_arena_t *arena, size_t count, size_t terms);

/* Moves `weights` to where they minimise the examples' negative log likelihood plus, for each,
 * stiffness / 2 * (its move)^2. Every stiffness is above 0. */
TRND_MUST_USE int trnd_logistic_fit(const trnd_examples_t *examples, const float *stiffness,
                                    float *weights, trnd_context_t *context);

/* The chance that has these log odds. */
static inline float trnd_logistic(float log_odds)
{
    return 1 / (1 + expf(-log_odds));
}

#endif
