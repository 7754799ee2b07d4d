/* The chance that a link to an operon reaches one of its genes. Inner promoters, and experiments
 * that name only the nearest gene, make many links stop short of the whole operon. */
#ifndef TRND_INFER_RANKER_SHARE_H
#define TRND_INFER_RANKER_SHARE_H

#include "core/infer/ranker/features.h"

enum {
    TRND_SHARE_TERMS = 5
};

/* A view: an arena owns the arrays. */
typedef struct {
    const trnd_features_t *features;
    const trnd_network_t *network; /* over genes */
    float weights[TRND_SHARE_TERMS];
    float *covered_sums; /* by regulator: of the coverage of its operons of several genes */
    float *operons;      /* by regulator: how many of those it has */
    float *regulators;   /* by gene: how many it has */
    float *gene_odds;    /* by gene: its factor in the odds against; 0 if it is alone */
} trnd_share_t;

/* `network` is the one over genes that the features were made from. */
TRND_MUST_USE int trnd_share_fit(trnd_share_t *share, const trnd_features_t *features,
                                 const trnd_network_t *network, trnd_arena_t *arena,
                                 trnd_context_t *context);

/* The odds against the regulator's link to the gene's operon reaching the gene, with that link left
 * out of account if it is known. */
float trnd_share_odds(const trnd_share_t *share, size_t regulator, size_t gene);

/* For an operon that is no known target, the same odds are this factor times `gene_odds`. */
float trnd_share_regulator_odds(const trnd_share_t *share, size_t regulator);

#endif
