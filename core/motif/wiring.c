/* Shuffling is the switching method of mfinder (Milo et al. 2002): two links exchange their targets
 * unless that would repeat a link or make a self-link. A refused switch counts as a step, which is
 * what makes all the networks that switches can reach equally likely. Each link in turn picks a
 * random partner, so that none is left out by chance. */
#include "core/motif/wiring.h"

#include <glib.h>

#include "core/base/random.h"

enum {
    PASSES = 6, /* over the links, in which each is offered about twice as many switches */
    BATCH = 64,
    CACHED_WORDS = 64 << 10,
};

static size_t words_in_row(size_t nodes)
{
    return (trnd_bits_words(nodes) + TRND_LINE_WORDS - 1) / TRND_LINE_WORDS * TRND_LINE_WORDS;
}

static uint64_t *word_of(const trnd_wiring_t *wiring, size_t from, size_t to)
{
    return wiring->bits + from * wiring->words + to / TRND_WORD_BITS;
}

static void copy_network(const trnd_wiring_t *wiring)
{
    for (size_t i = 0; i < wiring->network->link_count; i++) {
        const trnd_link_t link = wiring->network->links[i];
        wiring->wires[i] = (trnd_wire_t){link.regulator, link.target};
        trnd_bits_toggle(word_of(wiring, link.regulator, 0), link.target, true);
    }
}

/* By the wires, which may be far fewer than the words. */
static void clear_bits(const trnd_wiring_t *wiring)
{
    for (size_t i = 0; i < wiring->network->link_count; i++) {
        *word_of(wiring, wiring->wires[i].from, wiring->wires[i].to) = 0;
    }
}

trnd_wiring_t trnd_wiring_new(trnd_arena_t *arena, const trnd_network_t *network)
{
    const size_t words = words_in_row(network->target_count);
    const trnd_wiring_t wiring = {
        .network = network,
        .wires = TRND_NEW(arena, trnd_wire_t, network->link_count),
        .bits = TRND_NEW(arena, uint64_t, words * network->regulator_count),
        .words = words,
    };
    if (!arena->failed) {
        copy_network(&wiring);
    }
    return wiring;
}

size_t trnd_wiring_memory(size_t regulators, size_t nodes, size_t links)
{
    return regulators * words_in_row(nodes) * sizeof(uint64_t) + links * sizeof(trnd_wire_t);
}

static void try_switch(const trnd_wiring_t *wiring, trnd_wire_t *one, trnd_wire_t *other)
{
    uint64_t *a = word_of(wiring, one->from, 0);
    uint64_t *b = word_of(wiring, other->from, 0);
    const uint32_t y = one->to;
    const uint32_t z = other->to;
    /* A branch here would be mispredicted for every third switch. */
    const bool allowed =
        !((one->from == z) | (other->from == y) | trnd_bits_has(a, z) | trnd_bits_has(b, y));
    trnd_bits_toggle(a, y, allowed);
    trnd_bits_toggle(b, z, allowed);
    trnd_bits_toggle(a, z, allowed);
    trnd_bits_toggle(b, y, allowed);
    const uint32_t change = (y ^ z) * allowed;
    one->to = y ^ change;
    other->to = z ^ change;
}

/* Offers a switch to each of `size` wires. A large network is not in the cache, so what the
 * switches will touch is first fetched for all at once. */
static void switch_batch(const trnd_wiring_t *wiring, trnd_wire_t *wires, size_t size,
                         uint64_t seed, uint64_t first_draw)
{
    const uint64_t count = wiring->network->link_count;
    const bool cached = wiring->network->regulator_count * wiring->words <= CACHED_WORDS;
    trnd_wire_t *partners[BATCH];
    for (size_t i = 0; i < size; i++) {
        partners[i] = &wiring->wires[(trnd_random_mix(seed, first_draw + i) >> 32) * count >> 32];
        __builtin_prefetch(partners[i]);
    }
    for (size_t i = 0; !cached && i < size; i++) {
        __builtin_prefetch(word_of(wiring, partners[i]->from, partners[i]->to));
        __builtin_prefetch(word_of(wiring, partners[i]->from, wires[i].to));
    }
    const trnd_wiring_t own = *wiring; /* which the compiler can see that no switch changes */
    for (size_t i = 0; i < size; i++) {
        try_switch(&own, &wires[i], partners[i]);
    }
}

void trnd_wiring_shuffle(trnd_wiring_t *wiring, uint64_t seed)
{
    clear_bits(wiring);
    copy_network(wiring);
    const size_t count = wiring->network->link_count;
    for (size_t pass = 0; pass < PASSES; pass++) {
        for (size_t first = 0; first < count; first += BATCH) {
            switch_batch(wiring, wiring->wires + first, MIN(BATCH, count - first), seed,
                         pass * count + first);
        }
    }
}
