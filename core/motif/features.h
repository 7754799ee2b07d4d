/* The numbers by which a candidate motif is judged. Their order is part of a stored model. */
#ifndef TRND_MOTIF_FEATURES_H
#define TRND_MOTIF_FEATURES_H

#include <stdalign.h>

#include "core/measure/pair.h"
#include "core/motif/graph.h"
#include "core/motif/perceptron.h"

typedef enum {
    TRND_FEATURES_REGULON,
    TRND_FEATURES_P,
    TRND_FEATURES_S,
    TRND_FEATURES_K,
    TRND_FEATURES_PC,
    TRND_FEATURES_SKP,
    TRND_FEATURES_ALL,
    TRND_FEATURES_MI,
    TRND_FEATURE_SETS,
} trnd_feature_set_t;

/* "regulon", "p" and so on, ending with NULL. */
extern const char *const trnd_feature_set_names[];

/* What features are made from. A measure has a value for any two nodes; the evidence (regulon.h)
 * has one for a regulator and a target. */
typedef enum {
    TRND_PEARSON,
    TRND_SPEARMAN,
    TRND_KENDALL,
    TRND_INFORMATION,
    TRND_MEASURES,
    TRND_EVIDENCE = TRND_MEASURES, /* the first of TRND_REGULON_SMOOTHERS */
} trnd_source_t;

enum {
    TRND_REGULON_SMOOTHERS = 2,
    TRND_SOURCES = TRND_MEASURES + TRND_REGULON_SMOOTHERS,
    TRND_MOTIF_EDGES = 6,
    TRND_BLOCK = 4 * TRND_LANES,
    TRND_MOTIF_FEWEST_SAMPLES = 12,
};

/* The sources that a set needs: a bit for each. */
unsigned trnd_feature_sources(trnd_feature_set_t set);

/* Whether any of these sources needs the expression of the regulators' own genes. */
static inline bool trnd_sources_need_genes(unsigned sources)
{
    return sources % (1U << TRND_MEASURES) != 0;
}

size_t trnd_feature_count(trnd_feature_set_t set, trnd_motif_kind_t kind);

/* Nodes 0 and 1 are the regulators, the one with more targets first; the targets follow, in the
 * order of the study's operons. This numbers each two of them. */
static inline size_t trnd_edge(size_t one, size_t other)
{
    return trnd_pairs_among(MAX(one, other)) + MIN(one, other);
}

/* The sources of a run of candidates. No vector of them straddles two cache lines. */
typedef struct {
    alignas(64) float values[TRND_SOURCES][TRND_MOTIF_EDGES][TRND_BLOCK];
    float spreads[2][TRND_BLOCK]; /* of each target (regulon.h) */
} trnd_block_t;

/* Fills `features`, trnd_feature_count by TRND_BLOCK. Every level gives the same bits. */
void trnd_features_make(trnd_feature_set_t set, trnd_motif_kind_t kind, const trnd_block_t *block,
                        trnd_cpu_t level, float *features);

#endif
