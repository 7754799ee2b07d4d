/* Whether expression says anything about a network at all. */
#ifndef TRND_INFER_RANKER_SIGNAL_H
#define TRND_INFER_RANKER_SIGNAL_H

#include "core/infer/ranker/features.h"

typedef enum {
    TRND_SIGNAL_UNTESTED, /* too few operons share a regulator to tell */
    TRND_SIGNAL_ABSENT,
    TRND_SIGNAL_PRESENT,
} trnd_signal_verdict_t;

typedef struct {
    trnd_signal_verdict_t verdict;
    /* How much more alike operons that share a regulator are than in the same network with its
     * operons shuffled, in standard deviations of the latter; NAN if untested. */
    double z;
} trnd_signal_t;

TRND_MUST_USE int trnd_signal_test(const trnd_features_t *features, trnd_signal_t *signal,
                                   trnd_context_t *context);

#endif
