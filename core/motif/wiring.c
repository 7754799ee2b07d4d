/* Shuffling is the switching method of mfinder (Milo et al. 2002): two links exchange their targets
 * unless that would repeat a link or make a self-link. A refused switch counts as a step, which is
 * what makes all the networks that switches can reach equally likely. Each link in turn picks a
 * random partner, so that none is left out by chance. */
#include "core/motif/wiring.h"

#include <string.h>

#include "core/base/random.h"

enum {
    PASSES = 6 /* over the links, in which each is offered about twice as many switches */
};

static size_t words_for(size_t regulators)
{
    return (regulators + TRND_SET_WORD - 1) / TRND_SET_WORD;
}

/* With `wanted` 1, adds a link that is absent or removes one that is there; with 0, does nothing.
 */
static void toggle(const trnd_wiring_t *wiring, size_t from, size_t to, uint64_t wanted)
{
    trnd_wiring_regulators(wiring, to)[from / TRND_SET_WORD] ^= wanted << from % TRND_SET_WORD;
}

static void restore(trnd_wiring_t *wiring)
{
    const trnd_network_t *network = wiring->network;
    memset(wiring->regulators, 0, network->target_count * wiring->words * sizeof(uint64_t));
    for (size_t i = 0; i < network->link_count; i++) {
        wiring->targets[i] = network->links[i].target;
        toggle(wiring, network->links[i].regulator, wiring->targets[i], 1);
    }
}

trnd_wiring_t trnd_wiring_new(trnd_arena_t *arena, const trnd_network_t *network)
{
    trnd_wiring_t wiring = {.network = network, .words = words_for(network->regulator_count)};
    wiring.targets = TRND_NEW(arena, uint32_t, network->link_count);
    wiring.regulators = TRND_NEW(arena, uint64_t, network->target_count * wiring.words);
    if (!arena->failed) {
        restore(&wiring);
    }
    return wiring;
}

size_t trnd_wiring_memory(size_t regulators, size_t nodes, size_t links)
{
    return nodes * words_for(regulators) * sizeof(uint64_t) + links * sizeof(uint32_t);
}

static void try_switch(const trnd_wiring_t *wiring, size_t i, size_t j)
{
    const uint32_t a = wiring->network->links[i].regulator;
    const uint32_t b = wiring->network->links[j].regulator;
    const uint32_t y = wiring->targets[i];
    const uint32_t z = wiring->targets[j];
    /* A branch here would be mispredicted for every third switch. */
    const bool refused = (a == z) | (b == y) | trnd_set_has(trnd_wiring_regulators(wiring, z), a) |
                         trnd_set_has(trnd_wiring_regulators(wiring, y), b);
    toggle(wiring, a, y, !refused);
    toggle(wiring, b, z, !refused);
    toggle(wiring, a, z, !refused);
    toggle(wiring, b, y, !refused);
    const uint32_t change = (y ^ z) * !refused;
    wiring->targets[i] = y ^ change;
    wiring->targets[j] = z ^ change;
}

void trnd_wiring_shuffle(trnd_wiring_t *wiring, uint64_t seed)
{
    restore(wiring);
    const trnd_wiring_t own = *wiring; /* which the compiler can see that no switch changes */
    const uint64_t count = wiring->network->link_count;
    for (uint64_t pass = 0; pass < PASSES; pass++) {
        for (size_t i = 0; i < count; i++) {
            try_switch(&own, i, (trnd_random_mix(seed, pass * count + i) >> 32) * count >> 32);
        }
    }
}
