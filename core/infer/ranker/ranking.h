/* The ranker's scores for one network, with all that went into them.
 *
 * A score is in bits: log2 of the pair's odds of being a link, over the odds of the average pair.
 * Below 1 it is bent to stay above 0. The odds are those of a network as complete as the known one,
 * so they order the pairs but do not say how many are true.
 */
#ifndef TRND_INFER_RANKER_RANKING_H
#define TRND_INFER_RANKER_RANKING_H

#include "core/infer/ranker/model.h"
#include "core/infer/ranker/share.h"

/* It points into itself, so it must not be moved; an arena owns the arrays. */
typedef struct {
    const trnd_network_t *network; /* over genes */
    trnd_features_t features;
    trnd_model_t model;
    trnd_share_t share;
    trnd_sheet_t *sheets; /* one for each of the context's threads */
    float base_log_odds;  /* of the average pair */

    /* Regulators by genes. A known link has the score that it gets while the regulator's link to
     * its operon is hidden. Its operon mates are scored with that link counted. */
    trnd_matrix_t scores;
    float *typical_scores; /* by regulator: what its size alone is worth, in bits */
    float cutoff;          /* no lower score passes */
} trnd_ranking_t;

/* Fits the models and fills `scores`, which the ranking goes on pointing to. */
TRND_MUST_USE int trnd_ranking_init(trnd_ranking_t *ranking, const trnd_ranker_t *ranker,
                                    const trnd_network_t *network, const trnd_matrix_t *scores,
                                    trnd_arena_t *arena, trnd_context_t *context);

/* The regulator's known link to the gene's operon, or NULL. */
const trnd_link_t *trnd_ranking_operon_link(const trnd_ranking_t *ranking, size_t regulator,
                                            size_t gene);

/* Whether a pair with this score is worth listing: it stands far above the average pair, and not
 * for its regulon's size alone. */
bool trnd_ranking_passes(const trnd_ranking_t *ranking, size_t regulator, float score);

/* A pair's score before it is bent, from the regulator's filled sheet. */
float trnd_ranking_bits(const trnd_ranking_t *ranking, const trnd_sheet_t *sheet, size_t regulator,
                        size_t gene);

#endif
