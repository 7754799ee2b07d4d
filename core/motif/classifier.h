/* From a motif's features to an output between -1, a motif, and 1: principal components, each
 * scaled to [-1, 1], into a perceptron. */
#ifndef TRND_MOTIF_CLASSIFIER_H
#define TRND_MOTIF_CLASSIFIER_H

#include "core/motif/perceptron.h"

typedef struct {
    size_t features;
    float means[TRND_MOST_INPUTS];
    float components[TRND_MOST_INPUTS][TRND_MOST_INPUTS]; /* one for each of its inputs */
    float lows[TRND_MOST_INPUTS];                         /* of each component, in training */
    float highs[TRND_MOST_INPUTS];
    trnd_perceptron_t perceptron;
} trnd_classifier_t;

/* Components and scales come from `train` alone, which is not empty. */
TRND_MUST_USE int trnd_classifier_fit(trnd_classifier_t *classifier, const trnd_batch_t *train,
                                      const trnd_batch_t *stop, gsl_rng *random,
                                      trnd_error_t *error);

/* All before the hidden units is linear, so this one perceptron does the same on raw features. */
trnd_perceptron_t trnd_classifier_flatten(const trnd_classifier_t *classifier);

#endif
