/* Promoters prepared for trying thousands of matrices.
 *
 * Every promoter is the same row of overlapping windows, and every matrix is as wide as a window:
 * a shorter site has positions that say nothing. So the loops over them have fixed bounds.
 */
#ifndef TRND_SEQUENCE_INDEX_H
#define TRND_SEQUENCE_INDEX_H

#include "core/sequence/promoters.h"

enum {
    TRND_WINDOW = 24,
    TRND_WINDOWS = 384,
    TRND_INDEX_UPSTREAM = 320,
    TRND_INDEX_LENGTH = TRND_WINDOWS + 32,
    TRND_COSTS_PER_BIT = 4,
    TRND_FOLDS = 16,
    TRND_SAMPLED_PROMOTERS = 128,
};

typedef struct {
    /* 4 * base + the next base, at each place; an N stands as A. */
    uint8_t pairs[TRND_INDEX_LENGTH];
    /* Against each window being the site, whatever the matrix: for lying where sites are rare, and
     * for having bases that are common in promoters anyway. */
    uint8_t costs[TRND_WINDOWS];
} trnd_windows_t;

/* A view: an arena owns the arrays. Read-only, so threads may share it. */
typedef struct {
    trnd_promoters_t promoters; /* by operon */
    trnd_windows_t *windows;
    trnd_matrix_t chances; /* that a promoter's site lies in each window; none that holds an N */
    /* Overlapping promoters, such as those of divergent operons, have one locus: they are no
     * independent evidence of each other. TRND_NONE for an operon with no promoter. */
    uint32_t *locus_of;
    uint32_t *next_at_locus; /* round in a ring; itself if it is alone */
    /* Loci are dealt to folds in turn. Fold f has dealt[first[f]] up to dealt[first[f + 1]]. */
    uint32_t *dealt;
    size_t first[TRND_FOLDS + 1];
} trnd_index_t;

/* A set of folds, with a bit for each. */
typedef uint32_t trnd_folds_t;

/* Any fold, for an operon with no promoter. */
static inline size_t trnd_index_fold(const trnd_index_t *index, size_t operon)
{
    return index->locus_of[operon] % TRND_FOLDS;
}

/* Whether the operon has a promoter, and it is in none of the `hidden` folds. */
static inline bool trnd_index_shows(const trnd_index_t *index, size_t operon, trnd_folds_t hidden)
{
    return index->locus_of[operon] != TRND_NONE &&
           (hidden >> trnd_index_fold(index, operon) & 1) == 0;
}

/* Promoters that stand for all, as a scale for scores: the first few that were dealt. */
static inline size_t trnd_index_sample_size(const trnd_index_t *index)
{
    return MIN(index->first[TRND_FOLDS], TRND_SAMPLED_PROMOTERS);
}

/* Indexes the promoters of `study`'s operons, as trnd_operon_starts finds them. */
TRND_MUST_USE int trnd_index_init(trnd_index_t *index, const trnd_genome_t *genome,
                                  const trnd_study_t *study, trnd_arena_t *arena,
                                  trnd_context_t *context);

#endif
