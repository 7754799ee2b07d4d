/* How well a ranking of pairs finds the hidden links. */
#ifndef TRND_INFER_ACCURACY_H
#define TRND_INFER_ACCURACY_H

#include "core/infer/holdout.h"
#include "core/infer/scores.h"

enum {
    TRND_CURVE_POINTS = 200
};

typedef enum {
    /* Average precision. Pairs with equal scores enter the list together. */
    TRND_AUPR,
    /* The share of hidden links among the best pairs, as expected if ties fall at random. */
    TRND_PRECISION_AT_100,
    TRND_PRECISION_AT_500,
    /* The share of hidden links that are ranked at all. */
    TRND_COVERAGE,
    TRND_HIDDEN_LINKS,
    /* The first of the curve's points: the precision of the shortest list that reaches a recall of
     * 1, 2, ... in TRND_CURVE_POINTS. */
    TRND_CURVE,
    TRND_MEASURES = TRND_CURVE + TRND_CURVE_POINTS,
} trnd_measure_t;

typedef struct {
    float measures[TRND_MEASURES]; /* all NAN if no hidden link counts */
} trnd_accuracy_t;

/* Pairs with no score tie for last place. `row_of` may be NULL if each regulator has the row of its
 * own number. Takes time in proportion to the pairs, and at worst to pairs * log(hidden links). */
TRND_MUST_USE int trnd_accuracy(const trnd_holdout_t *holdout, const trnd_scores_t *ranked,
                                trnd_accuracy_t *accuracy, trnd_error_t *error);

#endif
