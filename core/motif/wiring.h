/* A graph's links in a form that is quick to look up, and to shuffle. Private to motif. */
#ifndef TRND_MOTIF_WIRING_H
#define TRND_MOTIF_WIRING_H

#include "core/base/network.h"

enum {
    TRND_WORD_BITS = 64,
    TRND_LINE_WORDS = 8,
};

static inline size_t trnd_bits_words(size_t bits)
{
    return (bits + TRND_WORD_BITS - 1) / TRND_WORD_BITS;
}

static inline bool trnd_bits_has(const uint64_t *words, size_t bit)
{
    return words[bit / TRND_WORD_BITS] >> bit % TRND_WORD_BITS & 1;
}

/* Does nothing unless `wanted`, and has no branch. */
static inline void trnd_bits_toggle(uint64_t *words, size_t bit, bool wanted)
{
    words[bit / TRND_WORD_BITS] ^= (uint64_t)wanted << bit % TRND_WORD_BITS;
}

typedef struct {
    uint32_t from;
    uint32_t to;
} trnd_wire_t;

/* A view: an arena owns the arrays. */
typedef struct {
    const trnd_network_t *network; /* a graph's */
    trnd_wire_t *wires;            /* one for each of its links, from the same regulator */
    uint64_t *bits;                /* a row for each regulator, set for its targets */
    size_t words;                  /* in a row: a multiple of TRND_LINE_WORDS */
} trnd_wiring_t;

/* Check the arena before use. */
trnd_wiring_t trnd_wiring_new(trnd_arena_t *arena, const trnd_network_t *network);

/* The bytes that it takes. */
size_t trnd_wiring_memory(size_t regulators, size_t nodes, size_t links);

/* Makes the wiring a random one in which every node has as many regulators and as many targets as
 * in the network. The outcome depends on `seed` alone. */
void trnd_wiring_shuffle(trnd_wiring_t *wiring, uint64_t seed);

/* Whether one node regulates another. */
static inline bool trnd_wiring_has(const trnd_wiring_t *wiring, size_t from, size_t to)
{
    return from < wiring->network->regulator_count &&
           trnd_bits_has(wiring->bits + from * wiring->words, to);
}

#endif
