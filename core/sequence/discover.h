/* Finding the matrix that a regulon's promoters share. It draws no random numbers. */
#ifndef TRND_SEQUENCE_DISCOVER_H
#define TRND_SEQUENCE_DISCOVER_H

#include "core/base/network.h"
#include "core/sequence/pattern.h"
#include "core/sequence/seeds.h"

/* All that depends on the genome alone. A view, and read-only, so threads may share it. */
typedef struct {
    trnd_index_t index;
    const trnd_dyad_rates_t *rates;
    const trnd_shape_prior_t *prior;
} trnd_discovery_t;

typedef struct {
    trnd_shape_t shape;
    trnd_profile_t bits; /* log odds against the promoters' background */
    /* The log odds, in bits, that the promoters share such sites rather than none. It has paid for
     * the matrix's freedom, so for promoters drawn at random it rarely reaches TRND_CLEAR_SUPPORT.
     */
    float support;
    float usual; /* for the caller: how well a promoter at large matches */
} trnd_candidate_t;

enum {
    TRND_FINALISTS = 5,
    TRND_CLEAR_SUPPORT = 10,
};

typedef struct {
    size_t count;                          /* 0 if there was no promoter */
    trnd_candidate_t best[TRND_FINALISTS]; /* by falling support */
} trnd_finalists_t;

/* One thread's scratch space. */
typedef struct trnd_finder trnd_finder_t;

/* How hard to look. */
typedef enum {
    TRND_EFFORT_QUICK,    /* for every regulon of a network, many times over */
    TRND_EFFORT_THOROUGH, /* for one */
} trnd_effort_t;

/* As trnd_index_init. */
TRND_MUST_USE int trnd_discovery_init(trnd_discovery_t *discovery, const trnd_genome_t *genome,
                                      const trnd_study_t *study, trnd_arena_t *arena,
                                      trnd_context_t *context);

/* About the bytes that trnd_discovery_init takes. */
size_t trnd_discovery_memory(const trnd_study_t *study);

/* Check the arena before use. */
trnd_finder_t *trnd_finder_new(const trnd_discovery_t *discovery, trnd_effort_t effort,
                               trnd_arena_t *arena);

/* Chooses the promoters to learn from: those of `count` links to operons and, with less trust, that
 * of the operon `own` that codes for the regulator, unless it is TRND_NONE. Nothing in the `hidden`
 * folds is looked at. Returns how many there are. */
size_t trnd_finder_choose(trnd_finder_t *finder, const trnd_link_t *links, size_t count,
                          uint32_t own, trnd_folds_t hidden);

/* Finds the best few matrices in the chosen promoters. */
void trnd_finder_search(trnd_finder_t *finder, trnd_finalists_t *finalists);

/* Adapts matrices, found in most of the chosen promoters, to all of them. It is far quicker. */
void trnd_finder_adapt(const trnd_finder_t *finder, trnd_finalists_t *finalists);

/* A candidate as a pattern, without the positions at its ends that say nothing. */
void trnd_candidate_pattern(const trnd_candidate_t *candidate, const double *background,
                            trnd_pattern_t *pattern);

#endif
