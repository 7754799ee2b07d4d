/* Why a pair has its score. */
#ifndef TRND_INFER_RANKER_REASONS_H
#define TRND_INFER_RANKER_REASONS_H

#include "core/infer/ranker/ranking.h"
#include "core/infer/shortlist.h"

enum {
    TRND_MOST_LIKES = 3
};

typedef struct {
    float bits[TRND_SOURCES]; /* they add up to the score, before it is bent */
    size_t like_count;
    uint32_t likes[TRND_MOST_LIKES]; /* known targets in other operons, the most alike first */
    bool has_site;
    trnd_site_t site;
} trnd_reason_t;

/* Fills in each listed link's `sign` and `by_operon`, and gives it a reason. `context` has as many
 * threads as when the ranking was made. */
TRND_MUST_USE int trnd_ranking_explain(const trnd_ranking_t *ranking, trnd_shortlist_t *list,
                                       trnd_reason_t *reasons, trnd_context_t *context);

#endif
