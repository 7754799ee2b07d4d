/* Counting the motifs of one wiring, without visiting any. Private to motif. */
#ifndef TRND_MOTIF_COUNTER_H
#define TRND_MOTIF_COUNTER_H

#include "core/motif/census.h"
#include "core/motif/wiring.h"

/* A wiring, and room for one thread to count in. */
typedef struct trnd_counter trnd_counter_t;

/* `network` is a graph's. Check the arena before use. */
trnd_counter_t *trnd_counter_new(trnd_arena_t *arena, const trnd_network_t *network);

/* The most bytes that it takes. */
size_t trnd_counter_memory(size_t regulators, size_t nodes, size_t links);

/* The network's own, until it is shuffled. */
trnd_wiring_t *trnd_counter_wiring(trnd_counter_t *counter);

trnd_census_t trnd_counter_count(trnd_counter_t *counter);

#endif
