/* Whether a regulator would activate an operon or repress it. */
#ifndef TRND_INFER_RANKER_SIGN_H
#define TRND_INFER_RANKER_SIGN_H

#include "core/infer/ranker/features.h"

/* A view: an arena owns the arrays. */
typedef struct {
    const trnd_features_t *features;
    trnd_matrix_t kernel; /* regulators by operons: the kernel regression of the links' signs */
    float *known;         /* by regulator: how many of its operons have a sign */
    float *balances;      /* by regulator: the sum of those signs */
} trnd_signs_t;

TRND_MUST_USE int trnd_signs_init(trnd_signs_t *signs, const trnd_features_t *features,
                                  trnd_arena_t *arena, trnd_context_t *context);

/* The sign of the known link to the operon if it has one, or else the likelier: 1 or -1. It is 0 if
 * none of the regulator's links has a sign. */
int8_t trnd_signs_predict(const trnd_signs_t *signs, size_t regulator, size_t operon);

#endif
