/* Where the search for a regulon's matrix starts. */
#ifndef TRND_SEQUENCE_SEEDS_H
#define TRND_SEQUENCE_SEEDS_H

#include "core/sequence/shape.h"

enum {
    TRND_MOST_MEMBERS = 256
};

/* How often each spaced pair of three-base words occurs in all promoters. */
typedef struct trnd_dyad_rates trnd_dyad_rates_t;

/* The promise of each window of a regulon's promoters; one thread's scratch space. */
typedef struct trnd_seeds trnd_seeds_t;

TRND_MUST_USE int trnd_dyad_rates_new(const trnd_index_t *index, trnd_arena_t *arena,
                                      const trnd_dyad_rates_t **rates, trnd_context_t *context);

/* Check the arena before use. */
trnd_seeds_t *trnd_seeds_new(const trnd_index_t *index, const trnd_dyad_rates_t *rates,
                             trnd_arena_t *arena);

/* Rates the windows of 1 to TRND_MOST_MEMBERS promoters, which must stay as they are until the last
 * trnd_seeds_pick. */
void trnd_seeds_rate(trnd_seeds_t *seeds, const trnd_member_t *members, size_t count);

/* Sets each of `wanted` profiles to the bases of one promising window of that shape. */
void trnd_seeds_pick(trnd_seeds_t *seeds, trnd_shape_t shape, size_t wanted,
                     trnd_profile_t *profiles);

#endif
