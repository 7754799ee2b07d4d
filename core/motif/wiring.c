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
    CACHED_BITS = 4 << 20,
};

static void copy_network(const trnd_wiring_t *wiring)
{
    const trnd_network_t *network = wiring->network;
    for (size_t i = 0; i < network->link_count; i++) {
        const trnd_link_t link = network->links[i];
        wiring->wires[i] = (trnd_wire_t){link.regulator, link.target};
        trnd_bits_toggle(wiring->bits, link.regulator * network->target_count + link.target, 1);
    }
}

static void clear_bits(const trnd_wiring_t *wiring)
{
    const trnd_network_t *network = wiring->network;
    for (size_t i = 0; i < network->link_count; i++) {
        const trnd_wire_t wire = wiring->wires[i];
        wiring->bits[(wire.from * network->target_count + wire.to) / TRND_WORD_BITS] = 0;
    }
}

trnd_wiring_t trnd_wiring_new(trnd_arena_t *arena, const trnd_network_t *network)
{
    const size_t words = trnd_bits_words(network->regulator_count * network->target_count);
    const trnd_wiring_t wiring = {
        .network = network,
        .wires = TRND_NEW(arena, trnd_wire_t, network->link_count),
        .bits = TRND_NEW(arena, uint64_t, words),
    };
    if (!arena->failed) {
        copy_network(&wiring);
    }
    return wiring;
}

size_t trnd_wiring_memory(size_t regulators, size_t nodes, size_t links)
{
    return trnd_bits_words(regulators * nodes) * sizeof(uint64_t) + links * sizeof(trnd_wire_t);
}

static void try_switch(uint64_t *bits, size_t nodes, trnd_wire_t *one, trnd_wire_t *other)
{
    const size_t a = one->from * nodes;
    const size_t b = other->from * nodes;
    const uint32_t y = one->to;
    const uint32_t z = other->to;
    /* A branch here would be mispredicted for every third switch. */
    const bool allowed = !((one->from == z) | (other->from == y) | trnd_bits_has(bits, a + z) |
                           trnd_bits_has(bits, b + y));
    trnd_bits_toggle(bits, a + y, allowed);
    trnd_bits_toggle(bits, b + z, allowed);
    trnd_bits_toggle(bits, a + z, allowed);
    trnd_bits_toggle(bits, b + y, allowed);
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
    const size_t nodes = wiring->network->target_count;
    uint64_t *bits = wiring->bits;
    trnd_wire_t *partners[BATCH];
    for (size_t i = 0; i < size; i++) {
        partners[i] = &wiring->wires[(trnd_random_mix(seed, first_draw + i) >> 32) * count >> 32];
        __builtin_prefetch(partners[i]);
    }
    for (size_t i = 0; nodes * wiring->network->regulator_count > CACHED_BITS && i < size; i++) {
        const size_t row = partners[i]->from * nodes;
        __builtin_prefetch(&bits[(row + partners[i]->to) / TRND_WORD_BITS]);
        __builtin_prefetch(&bits[(row + wires[i].to) / TRND_WORD_BITS]);
    }
    for (size_t i = 0; i < size; i++) {
        try_switch(bits, nodes, &wires[i], partners[i]);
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
