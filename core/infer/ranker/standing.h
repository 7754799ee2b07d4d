/* What a score is worth, measured on the known links while they were hidden. */
#ifndef TRND_INFER_RANKER_STANDING_H
#define TRND_INFER_RANKER_STANDING_H

#include "core/infer/ranker/ranking.h"

/* How many pairs scored at least so high, in steps of a thousandth of the score. A view: an arena
 * owns the arrays. Operon mates are in neither count, nor is a regulator's only operon. */
typedef struct {
    uint64_t *known;
    uint64_t *unknown;
} trnd_standing_t;

TRND_MUST_USE int trnd_standing_init(trnd_standing_t *standing, const trnd_ranking_t *ranking,
                                     trnd_arena_t *arena, trnd_error_t *error);

/* The share of known links that scored at least this high; NAN if none could be hidden. */
double trnd_standing_recall(const trnd_standing_t *standing, float score);

/* How many times more often they did so than unknown pairs; NAN if none could be hidden. A score
 * that too few of them reached for a steady ratio gets that of the highest score that enough did.
 */
double trnd_standing_enrichment(const trnd_standing_t *standing, float score);

#endif
