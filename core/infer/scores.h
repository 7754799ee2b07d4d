/* What every method of reconstruction gives: a score for each regulator with each gene. */
#ifndef TRND_INFER_SCORES_H
#define TRND_INFER_SCORES_H

#include <math.h>
#include <stdint.h>

#include "core/base/matrix.h"

/* In place of a score, for a pair that is never to be listed. */
#define TRND_UNSCORED (-INFINITY)

/* The scores of some regulators with all of a study's genes. Higher is better, and none is NAN. */
typedef struct {
    trnd_matrix_t values;
    const uint32_t *row_of; /* by regulator; TRND_NONE if it has no scores */
} trnd_scores_t;

#endif
