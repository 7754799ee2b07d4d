/* A graph's links in a form that is quick to count motifs in, and to shuffle. Private to motif. */
#ifndef TRND_MOTIF_WIRING_H
#define TRND_MOTIF_WIRING_H

#include "core/base/cpu.h"
#include "core/base/network.h"
#include "core/measure/pair.h"

/* A set of regulators is an array of words, with a bit for each. */
enum {
    TRND_SET_WORD = 64
};

static inline bool trnd_set_has(const uint64_t *set, size_t member)
{
    return set[member / TRND_SET_WORD] >> member % TRND_SET_WORD & 1;
}

/* Adds 1 to tallies[m] for each member m from `least` on. */
TRND_INLINE void trnd_set_tally(const uint64_t *set, size_t words, size_t least, uint32_t *tallies)
{
    uint64_t wanted = UINT64_MAX << least % TRND_SET_WORD;
    for (size_t word = least / TRND_SET_WORD; word < words; word++) {
        for (uint64_t bits = set[word] & wanted; bits != 0; bits &= bits - 1) {
            tallies[word * TRND_SET_WORD + (size_t)__builtin_ctzll(bits)]++;
        }
        wanted = UINT64_MAX;
    }
}

/* A view: an arena owns the arrays. */
typedef struct {
    const trnd_network_t *network; /* a graph's; it gives each link its regulator */
    uint32_t *targets;             /* of each link, now */
    size_t words;                  /* in a set of regulators */
    uint64_t *regulators;          /* the set of each node's */
} trnd_wiring_t;

/* Check the arena before use. */
trnd_wiring_t trnd_wiring_new(trnd_arena_t *arena, const trnd_network_t *network);

/* The bytes that it takes. */
size_t trnd_wiring_memory(size_t regulators, size_t nodes, size_t links);

/* Makes the wiring a random one in which every node has as many regulators and as many targets as
 * in the network. The outcome depends on `seed` alone. */
void trnd_wiring_shuffle(trnd_wiring_t *wiring, uint64_t seed);

static inline uint64_t *trnd_wiring_regulators(const trnd_wiring_t *wiring, size_t node)
{
    return wiring->regulators + node * wiring->words;
}

/* Whether one node regulates another. */
static inline bool trnd_wiring_has(const trnd_wiring_t *wiring, size_t from, size_t to)
{
    return from < wiring->network->regulator_count &&
           trnd_set_has(trnd_wiring_regulators(wiring, to), from);
}

#endif
