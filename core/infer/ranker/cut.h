/* Where a list of the ranker's links stops. */
#ifndef TRND_INFER_RANKER_CUT_H
#define TRND_INFER_RANKER_CUT_H

#include "core/infer/ranker/ranking.h"
#include "core/infer/shortlist.h"

/* What to keep besides the links that pass. */
typedef struct {
    bool known; /* every known link */

    /* At least so many of the best discoveries */
    size_t in_all;
    size_t by_regulator;
    size_t by_gene;
} trnd_quota_t;

/* Whether no gene of the target's operon was known to have the regulator. */
static inline bool trnd_is_discovery(const trnd_ranking_t *ranking, const trnd_prediction_t *link)
{
    return trnd_ranking_operon_link(ranking, link->regulator, link->target) == NULL;
}

/* Drops from `list` the links that neither pass nor are needed for the quota. */
TRND_MUST_USE int trnd_ranking_cut(const trnd_ranking_t *ranking, trnd_quota_t quota,
                                   trnd_shortlist_t *list, trnd_error_t *error);

#endif
