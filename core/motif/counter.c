/* Two regulators that share s targets make s (s - 1) / 2 bi-fans and, for each link between them,
 * s feed-forward loops. So all counts come from tallying, for each regulator, the regulators of its
 * targets: the time goes with the pairs of links that meet, however many the nodes or the motifs.
 *
 * An induced motif has only one-way links, so those are tallied first. The induced bi-fans are
 * theirs, less those whose regulators are linked, and less those whose targets are. The last are
 * found from the link between the targets.
 */
#include "core/motif/counter.h"

#include <glib.h>
#include <string.h>

#include "core/base/cpu.h"
#include "core/measure/pair.h"

enum {
    LOOK_AHEAD = 8 /* wires, to fetch their targets' regulators in time */
};

/* Where a node's regulators stand in a counter's list: those that it regulates in turn come last.
 */
typedef struct {
    uint32_t first;
    uint32_t mutual;
    uint32_t end;
} inflow_t;

struct trnd_counter {
    trnd_wiring_t wiring;
    trnd_cpu_t level;
    inflow_t *inflows;    /* by node */
    uint32_t *regulators; /* of each node in turn */

    /* By regulator: the targets that it shares with the one at hand, plus `zero`. Raising `zero`
     * past them all clears them at no cost. */
    uint32_t *tallies;
    uint32_t zero;

    /* The masters are those with a one-way link to the regulator at hand, numbered from 1. */
    uint32_t *master_number; /* by regulator, or 0 */
    size_t words;            /* in a set of masters */
    uint64_t *unlinked;      /* by master: the set of the earlier ones that it has no link with */
    uint64_t *common;        /* one set */
};

/* Returns the most regulators that a regulator has. */
static size_t lay_out_inflows(inflow_t *inflows, const trnd_network_t *network)
{
    for (size_t i = 0; i < network->link_count; i++) {
        inflows[network->links[i].target].end++;
    }
    size_t most = 0;
    for (uint32_t node = 0, first = 0; node < network->target_count; node++) {
        const uint32_t size = inflows[node].end;
        inflows[node] = (inflow_t){.first = first, .end = first + size};
        first += size;
        most = node < network->regulator_count ? MAX(most, size) : most;
    }
    return most;
}

trnd_counter_t *trnd_counter_new(trnd_arena_t *arena, const trnd_network_t *network)
{
    trnd_counter_t *counter = TRND_NEW(arena, trnd_counter_t, 1);
    inflow_t *inflows = TRND_NEW(arena, inflow_t, network->target_count);
    if (arena->failed) {
        return NULL;
    }
    const size_t numbers = 1 + lay_out_inflows(inflows, network);
    *counter = (trnd_counter_t){
        .wiring = trnd_wiring_new(arena, network),
        .inflows = inflows,
        .regulators = TRND_NEW(arena, uint32_t, network->link_count),
        .tallies = TRND_NEW(arena, uint32_t, network->regulator_count),
        .master_number = TRND_NEW(arena, uint32_t, network->regulator_count),
        .unlinked = trnd_arena_alloc(arena, numbers, trnd_bits_words(numbers) * sizeof(uint64_t)),
        .common = TRND_NEW(arena, uint64_t, trnd_bits_words(numbers)),
        .level = trnd_cpu_level(),
    };
    return counter;
}

size_t trnd_counter_memory(size_t regulators, size_t nodes, size_t links)
{
    return trnd_wiring_memory(regulators, nodes + regulators, links) + nodes * sizeof(inflow_t) +
           (links + 2 * regulators) * sizeof(uint32_t);
}

trnd_wiring_t *trnd_counter_wiring(trnd_counter_t *counter)
{
    return &counter->wiring;
}

static void list_regulators(const trnd_counter_t *counter)
{
    const trnd_wiring_t *wiring = &counter->wiring;
    const trnd_network_t *network = wiring->network;
    for (size_t node = 0; node < network->target_count; node++) {
        counter->inflows[node].mutual = counter->inflows[node].first;
    }
    for (size_t i = 0; i < network->link_count; i++) {
        counter->regulators[counter->inflows[wiring->wires[i].to].mutual++] = wiring->wires[i].from;
    }
    for (size_t node = 0; node < network->regulator_count; node++) {
        inflow_t *inflow = &counter->inflows[node];
        for (size_t i = inflow->end; i-- > inflow->first;) {
            const uint32_t regulator = counter->regulators[i];
            if (trnd_wiring_has(wiring, node, regulator)) {
                counter->regulators[i] = counter->regulators[--inflow->mutual];
                counter->regulators[inflow->mutual] = regulator;
            }
        }
    }
}

static void number_masters(trnd_counter_t *counter, size_t regulator)
{
    const inflow_t own = counter->inflows[regulator];
    const uint32_t *masters = counter->regulators + own.first;
    const uint32_t count = own.mutual - own.first;
    counter->words = trnd_bits_words(1 + count);
    memset(counter->unlinked, 0, (1 + count) * counter->words * sizeof *counter->unlinked);
    for (uint32_t i = 0; i < count; i++) {
        counter->master_number[masters[i]] = 1 + i;
        for (size_t j = 0; j < i; j++) {
            const int links = trnd_wiring_has(&counter->wiring, masters[i], masters[j]) +
                              trnd_wiring_has(&counter->wiring, masters[j], masters[i]);
            trnd_bits_toggle(counter->unlinked + (1 + i) * counter->words, 1 + j, links == 0);
        }
    }
}

/* Of the masters with a one-way link to `node` too, the pairs that are unlinked. */
TRND_INLINE uint64_t count_unlinked_masters(const trnd_counter_t *counter, size_t node)
{
    const inflow_t inflow = counter->inflows[node];
    const size_t words = counter->words;
    uint64_t *common = counter->common;
    uint64_t pairs = 0;
    for (size_t word = 0; word < words; word++) {
        uint64_t bits = 0;
        for (size_t i = inflow.first; i < inflow.mutual; i++) {
            const uint32_t master = counter->master_number[counter->regulators[i]];
            bits |= (uint64_t)(master / TRND_WORD_BITS == word) << master % TRND_WORD_BITS;
        }
        for (common[word] = bits; bits != 0; bits &= bits - 1) {
            const size_t master = word * TRND_WORD_BITS + (size_t)__builtin_ctzll(bits);
            for (size_t i = 0; i <= word; i++) {
                pairs += (uint64_t)__builtin_popcountll(common[i] &
                                                        counter->unlinked[master * words + i]);
            }
        }
    }
    return pairs;
}

static uint64_t count_shared(const trnd_counter_t *counter, size_t regulator)
{
    return MAX(counter->tallies[regulator], counter->zero) - counter->zero;
}

typedef struct {
    uint64_t fans;    /* that were completed; the regulator at hand counts as its own partner */
    uint64_t masters; /* among those tallied */
} gain_t;

/* Gives one more shared target to each regulator in a stretch of the list. */
TRND_INLINE gain_t tally(const trnd_counter_t *counter, size_t first, size_t end)
{
    const uint32_t zero = counter->zero;
    gain_t gain = {0};
    for (size_t i = first; i < end; i++) {
        const uint32_t regulator = counter->regulators[i];
        const uint32_t before = MAX(counter->tallies[regulator], zero);
        counter->tallies[regulator] = before + 1;
        gain.fans += before - zero;
        gain.masters += counter->master_number[regulator] != 0;
    }
    return gain;
}

/* Tallies the one-way links that meet those of `a`, and returns the bi-fans among them. */
TRND_INLINE uint64_t count_induced(const trnd_counter_t *counter, size_t a, uint64_t *counts)
{
    const trnd_wiring_t *wiring = &counter->wiring;
    const size_t end = wiring->network->first[a + 1];
    uint64_t fans = 0;
    uint64_t spoilt = 0;
    for (size_t i = wiring->network->first[a]; i < end; i++) {
        const size_t later = wiring->wires[MIN(i + LOOK_AHEAD, end - 1)].to;
        __builtin_prefetch(counter->regulators + counter->inflows[later].first);
        const size_t target = wiring->wires[i].to;
        if (!trnd_wiring_has(wiring, target, a)) {
            const inflow_t inflow = counter->inflows[target];
            const gain_t gain = tally(counter, inflow.first, inflow.mutual);
            fans += gain.fans;
            counts[TRND_CENSUS_FEED_FORWARD_INDUCED] += gain.masters;
            spoilt += gain.masters > 1 ? 2 * count_unlinked_masters(counter, target) : 0;
        }
    }
    const inflow_t own = counter->inflows[a];
    for (size_t i = own.first; i < own.end; i++) {
        const size_t b = counter->regulators[i];
        const uint64_t with_b = trnd_pairs_among(count_shared(counter, b));
        spoilt += i < own.mutual ? 2 * with_b : with_b + count_unlinked_masters(counter, b);
    }
    counts[TRND_CENSUS_BI_FAN_INDUCED] +=
        fans - trnd_pairs_among(count_shared(counter, a)) - spoilt;
    return fans;
}

/* Tallies the links that count_induced left out, and returns the bi-fans that they complete. */
static uint64_t tally_mutual(const trnd_counter_t *counter, size_t a)
{
    const trnd_wiring_t *wiring = &counter->wiring;
    uint64_t fans = 0;
    for (size_t i = wiring->network->first[a]; i < wiring->network->first[a + 1]; i++) {
        const size_t target = wiring->wires[i].to;
        if (target < wiring->network->regulator_count) {
            const inflow_t inflow = counter->inflows[target];
            const size_t first = trnd_wiring_has(wiring, target, a) ? inflow.first : inflow.mutual;
            fans += tally(counter, first, inflow.end).fans;
        }
    }
    return fans;
}

/* Adds the loops that have `a` in the middle, and its bi-fans. Over all regulators, each bi-fan is
 * added twice, and so what is seen from one side alone counts double. */
TRND_INLINE void count_around(trnd_counter_t *counter, size_t a, uint64_t *counts)
{
    counter->zero = (uint32_t)counter->wiring.network->first[a];
    number_masters(counter, a);
    uint64_t fans = count_induced(counter, a, counts);
    fans += tally_mutual(counter, a);
    counts[TRND_CENSUS_BI_FAN] += fans - trnd_pairs_among(count_shared(counter, a));
    for (size_t i = counter->inflows[a].first; i < counter->inflows[a].end; i++) {
        counts[TRND_CENSUS_FEED_FORWARD] += count_shared(counter, counter->regulators[i]);
        counter->master_number[counter->regulators[i]] = 0;
    }
}

TRND_INLINE trnd_census_t count_motifs(trnd_counter_t *counter)
{
    const size_t regulators = counter->wiring.network->regulator_count;
    trnd_census_t census = {0};
    list_regulators(counter);
    memset(counter->tallies, 0, regulators * sizeof *counter->tallies);
    for (size_t regulator = 0; regulator < regulators; regulator++) {
        count_around(counter, regulator, census.counts);
    }
    census.counts[TRND_CENSUS_BI_FAN] /= 2;
    census.counts[TRND_CENSUS_BI_FAN_INDUCED] /= 2;
    return census;
}

TRND_AVX2 static trnd_census_t count_avx2(trnd_counter_t *counter)
{
    return count_motifs(counter);
}

trnd_census_t trnd_counter_count(trnd_counter_t *counter)
{
    return counter->level >= TRND_CPU_AVX2 ? count_avx2(counter) : count_motifs(counter);
}
