/* A perceptron with three hidden tanh units and a tanh output, and its training. */
#ifndef TRND_MOTIF_PERCEPTRON_H
#define TRND_MOTIF_PERCEPTRON_H

#include <gsl/gsl_rng.h>

#include "core/base/cpu.h"
#include "core/base/matrix.h"

enum {
    TRND_HIDDEN_UNITS = 3,
    TRND_MOST_INPUTS = 36,
    TRND_MOST_WEIGHTS = TRND_HIDDEN_UNITS * (TRND_MOST_INPUTS + 2) + 1,
    TRND_LANES = 32, /* examples that are worked on at once */
};

typedef struct {
    size_t inputs;
    /* Each hidden unit's and then the output's: a weight for each of its inputs, then its bias. */
    float weights[TRND_MOST_WEIGHTS];
} trnd_perceptron_t;

static inline size_t trnd_perceptron_size(const trnd_perceptron_t *perceptron)
{
    return TRND_HIDDEN_UNITS * (perceptron->inputs + 2) + 1;
}

/* A view. Inputs have a row each and examples a column, padded to a multiple of TRND_LANES. */
typedef struct {
    size_t count;
    trnd_matrix_t inputs;
    float *wanted; /* the right output for each; padded likewise */
} trnd_batch_t;

/* Check the arena before use. */
trnd_batch_t trnd_batch_new(trnd_arena_t *arena, size_t inputs, size_t count);

/* Fills an output for each column of `inputs`, which is padded as in a batch. Every level gives
 * the same bits. */
void trnd_perceptron_run(const trnd_perceptron_t *perceptron, const trnd_matrix_t *inputs,
                         trnd_cpu_t level, float *outputs);

/* As trnd_perceptron_run, and fills `slopes`, weights by columns, with the derivative of each
 * output by each weight. */
void trnd_perceptron_slopes(const trnd_perceptron_t *perceptron, const trnd_matrix_t *inputs,
                            trnd_cpu_t level, float *outputs, trnd_matrix_t *slopes);

/* The sum of squared errors. `errors` has room for one for each column. */
double trnd_perceptron_loss(const trnd_perceptron_t *perceptron, const trnd_batch_t *batch,
                            trnd_cpu_t level, float *errors);

/* Fits `train` from random weights, and keeps those that did best on `stop`; on `train`, if `stop`
 * is empty. */
TRND_MUST_USE int trnd_perceptron_train(trnd_perceptron_t *perceptron, const trnd_batch_t *train,
                                        const trnd_batch_t *stop, gsl_rng *random,
                                        trnd_error_t *error);

#endif
