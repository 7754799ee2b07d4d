/* How often an operon's regulators work together with one more. */
#ifndef TRND_INFER_RANKER_PARTNERS_H
#define TRND_INFER_RANKER_PARTNERS_H

#include "core/base/network.h"

/* A view: an arena owns the arrays. */
typedef struct {
    const trnd_network_t *network;
    trnd_network_t reversed;
    size_t regulated; /* how many operons have a regulator */
    float *weights;   /* by operon: the sum of its regulators' weights */
    float *reaches;   /* by operon: the weighted sum of their other targets */
} trnd_partners_t;

/* `network` is over operons, and outlives `partners`. */
TRND_MUST_USE int trnd_partners_init(trnd_partners_t *partners, const trnd_network_t *network,
                                     trnd_arena_t *arena, trnd_error_t *error);

/* Fills `lifts`, by operon, with a log ratio: of the targets that the operon's other regulators
 * have elsewhere, the share that this one has too, over the share that it has of all regulated
 * operons. It is 0 for an operon with no other regulator. `scratch` has room for a value for each
 * regulator, or each operon. */
void trnd_partners_lift(const trnd_partners_t *partners, size_t regulator, float *scratch,
                        float *lifts);

#endif
