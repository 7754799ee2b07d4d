/* For each regulator in turn, the regulators of its targets are tallied: first over one-way links,
 * which gives the induced motifs, and then over the rest. A bi-fan with linked targets is found
 * from that link, as two masters of the one that are regulators of the other. */
#include <glib.h>

#include "core/measure/pair.h"
#include "core/motif/count.h"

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

typedef struct {
    const trnd_wiring_t *wiring;
    inflow_t *inflows;    /* by node */
    uint32_t *regulators; /* of each node in turn */

    /* By regulator: the targets that it shares with the one at hand, plus `zero`. Raising `zero`
     * past them all clears them at no cost. */
    uint32_t *tallies;
    uint32_t zero;

    bool *is_master;  /* by regulator: whether it has a one-way link to the one at hand */
    uint32_t *common; /* room for any regulators */
} counter_t;

static void list_regulators(const counter_t *counter)
{
    const trnd_wiring_t *wiring = counter->wiring;
    const trnd_network_t *network = wiring->network;
    for (size_t i = 0; i < network->link_count; i++) {
        counter->inflows[wiring->wires[i].to].end++;
    }
    for (uint32_t node = 0, first = 0; node < network->target_count; node++) {
        const uint32_t end = first + counter->inflows[node].end;
        counter->inflows[node] = (inflow_t){first, first, end};
        first = end;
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

static void mark_masters(const counter_t *counter, size_t regulator, bool mark)
{
    const inflow_t own = counter->inflows[regulator];
    for (size_t i = own.first; i < own.mutual; i++) {
        counter->is_master[counter->regulators[i]] = mark;
    }
}

/* Of the masters with a one-way link to `node` too, the pairs that are unlinked. */
static uint64_t count_unlinked_masters(const counter_t *counter, size_t node)
{
    const inflow_t inflow = counter->inflows[node];
    uint32_t *common = counter->common;
    size_t count = 0;
    for (size_t i = inflow.first; i < inflow.mutual; i++) {
        common[count] = counter->regulators[i];
        count += counter->is_master[common[count]];
    }
    uint64_t pairs = 0;
    for (size_t i = 1; i < count; i++) {
        for (size_t j = 0; j < i; j++) {
            pairs += trnd_wiring_has(counter->wiring, common[i], common[j]) +
                         trnd_wiring_has(counter->wiring, common[j], common[i]) ==
                     0;
        }
    }
    return pairs;
}

static uint64_t count_shared(const counter_t *counter, size_t regulator)
{
    return MAX(counter->tallies[regulator], counter->zero) - counter->zero;
}

typedef struct {
    uint64_t fans;    /* that were completed; the regulator at hand counts as its own partner */
    uint64_t masters; /* among those tallied */
} gain_t;

/* Gives one more shared target to each regulator in a stretch of the list. */
static gain_t tally(const counter_t *counter, size_t first, size_t end)
{
    const uint32_t zero = counter->zero;
    gain_t gain = {0};
    for (size_t i = first; i < end; i++) {
        const uint32_t regulator = counter->regulators[i];
        const uint32_t before = MAX(counter->tallies[regulator], zero);
        counter->tallies[regulator] = before + 1;
        gain.fans += before - zero;
        gain.masters += counter->is_master[regulator];
    }
    return gain;
}

/* Tallies the one-way links that meet those of `a`, and returns the bi-fans among them. */
static uint64_t count_induced(const counter_t *counter, size_t a, uint64_t *counts)
{
    const trnd_wiring_t *wiring = counter->wiring;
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
static uint64_t tally_mutual(const counter_t *counter, size_t a)
{
    const trnd_wiring_t *wiring = counter->wiring;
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
static void count_around(counter_t *counter, size_t a, uint64_t *counts)
{
    counter->zero = (uint32_t)counter->wiring->network->first[a];
    mark_masters(counter, a, true);
    uint64_t fans = count_induced(counter, a, counts);
    fans += tally_mutual(counter, a);
    counts[TRND_CENSUS_BI_FAN] += fans - trnd_pairs_among(count_shared(counter, a));
    for (size_t i = counter->inflows[a].first; i < counter->inflows[a].end; i++) {
        counts[TRND_CENSUS_FEED_FORWARD] += count_shared(counter, counter->regulators[i]);
    }
    mark_masters(counter, a, false);
}

int trnd_count_sparse(const trnd_wiring_t *wiring, trnd_census_t *census, trnd_error_t *error)
{
    const trnd_network_t *network = wiring->network;
    trnd_arena_t arena = {0};
    counter_t counter = {
        .wiring = wiring,
        .inflows = TRND_NEW(&arena, inflow_t, network->target_count),
        .regulators = TRND_NEW(&arena, uint32_t, network->link_count),
        .tallies = TRND_NEW(&arena, uint32_t, network->regulator_count),
        .is_master = TRND_NEW(&arena, bool, network->regulator_count),
        .common = TRND_NEW(&arena, uint32_t, network->regulator_count),
    };
    const int ret = trnd_arena_check(&arena, error);
    if (ret == TRND_OK) {
        trnd_census_t sums = {0};
        list_regulators(&counter);
        for (size_t regulator = 0; regulator < network->regulator_count; regulator++) {
            count_around(&counter, regulator, sums.counts);
        }
        sums.counts[TRND_CENSUS_BI_FAN] /= 2;
        sums.counts[TRND_CENSUS_BI_FAN_INDUCED] /= 2;
        *census = sums;
    }
    trnd_arena_free(&arena);
    return ret;
}
