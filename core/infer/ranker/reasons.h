/* Why a pair has its score. */
#ifndef TRND_INFER_RANKER_REASONS_H
#define TRND_INFER_RANKER_REASONS_H

#include "core/infer/ranker/likes.h"
#include "core/infer/shortlist.h"

typedef struct {
    float bits[TRND_SOURCES]; /* they add up to the score, before it is bent */
    trnd_likes_t likes;
    trnd_site_t site; /* its strand is 0 if there is none */
} trnd_reason_t;

/* Fills in each listed link's `sign` and `by_operon`, and gives it a reason. `context` has as many
 * threads as when the ranking was made. */
TRND_MUST_USE int trnd_ranking_explain(const trnd_ranking_t *ranking, trnd_shortlist_t *list,
                                       trnd_reason_t *reasons, trnd_context_t *context);

#endif
