/* Two regulators that share s targets make s (s - 1) / 2 bi-fans, and a link from y to z closes a
 * feed-forward loop with each regulator of both. So all counts come from the sizes of sets.
 *
 * The induced bi-fans are those whose regulators are unlinked and whose four links are one-way,
 * less those of them whose targets are linked. The last are found from that link, in the same walk
 * as the feed-forward loops.
 */
#include "core/motif/census.h"

#include <glib.h>
#include <gsl/gsl_statistics_ulong.h>
#include <math.h>

#include "core/base/random.h"
#include "core/motif/wiring.h"

const char *const trnd_census_names[] = {"feed_forward", "bi_fan", "feed_forward_induced",
                                         "bi_fan_induced"};

typedef struct {
    trnd_wiring_t wiring;
    uint64_t *unlinked; /* for each regulator, the set of the others that it has no link with */
    uint64_t *one_way;  /* for each node, the set of its regulators that it does not regulate */
    uint64_t *common;   /* one set */
    uint32_t *shared;   /* by regulator: targets in common with the one at hand */
    uint32_t *spoilt;   /* likewise: how many of those regulate one of the two */
} counter_t;

static void remove_member(uint64_t *set, size_t member)
{
    set[member / TRND_SET_WORD] &= ~(UINT64_C(1) << member % TRND_SET_WORD);
}

static void find_one_way_links(const counter_t *counter)
{
    const trnd_wiring_t *wiring = &counter->wiring;
    const trnd_network_t *network = wiring->network;
    for (size_t i = 0; i < network->regulator_count * wiring->words; i++) {
        counter->one_way[i] = wiring->regulators[i];
        counter->unlinked[i] = ~wiring->regulators[i];
    }
    for (size_t i = 0; i < network->link_count; i++) {
        const size_t from = network->links[i].regulator;
        remove_member(counter->unlinked + from * wiring->words, from);
        if (wiring->targets[i] < network->regulator_count) {
            remove_member(counter->unlinked + from * wiring->words, wiring->targets[i]);
            remove_member(counter->one_way + from * wiring->words, wiring->targets[i]);
        }
    }
}

/* The regulators of `node` that it does not regulate. */
static const uint64_t *one_way_regulators(const counter_t *counter, size_t node)
{
    const trnd_wiring_t *wiring = &counter->wiring;
    return node < wiring->network->regulator_count ? counter->one_way + node * wiring->words
                                                   : trnd_wiring_regulators(wiring, node);
}

/* Adds the bi-fans of regulator `a` with each later one. */
TRND_INLINE void count_fans(const counter_t *counter, size_t a, uint64_t *counts)
{
    const trnd_wiring_t *wiring = &counter->wiring;
    const trnd_network_t *network = wiring->network;
    for (size_t i = network->first[a]; i < network->first[a + 1]; i++) {
        const size_t target = wiring->targets[i];
        const uint64_t *all = trnd_wiring_regulators(wiring, target);
        trnd_set_tally(all, wiring->words, a + 1, counter->shared);
        if (target < network->regulator_count) {
            const uint64_t *one_way = one_way_regulators(counter, target);
            const bool regulates_a = trnd_wiring_has(wiring, target, a);
            for (size_t word = 0; word < wiring->words; word++) {
                counter->common[word] = regulates_a ? all[word] : all[word] & ~one_way[word];
            }
            trnd_set_tally(counter->common, wiring->words, a + 1, counter->spoilt);
        }
    }
    const uint64_t *unlinked = counter->unlinked + a * wiring->words;
    for (size_t b = a + 1; b < network->regulator_count; b++) {
        counts[TRND_CENSUS_BI_FAN] += trnd_pairs_among(counter->shared[b]);
        counts[TRND_CENSUS_BI_FAN_INDUCED] +=
            trnd_set_has(unlinked, b) * trnd_pairs_among(counter->shared[b] - counter->spoilt[b]);
        counter->shared[b] = counter->spoilt[b] = 0;
    }
}

TRND_INLINE uint64_t count_common(const uint64_t *left, const uint64_t *right, size_t words)
{
    uint64_t count = 0;
    for (size_t word = 0; word < words; word++) {
        count += (uint64_t)__builtin_popcountll(left[word] & right[word]);
    }
    return count;
}

/* Of the regulators with one-way links to both `y` and `z`, the pairs that are unlinked. */
TRND_INLINE uint64_t count_unlinked_pairs(const counter_t *counter, size_t y, size_t z)
{
    const size_t words = counter->wiring.words;
    uint64_t *common = counter->common;
    for (size_t word = 0; word < words; word++) {
        common[word] = one_way_regulators(counter, y)[word] & one_way_regulators(counter, z)[word];
    }
    uint64_t twice = 0;
    for (size_t word = 0; word < words; word++) {
        for (uint64_t bits = common[word]; bits != 0; bits &= bits - 1) {
            const size_t a = word * TRND_SET_WORD + (size_t)__builtin_ctzll(bits);
            twice += count_common(common, counter->unlinked + a * words, words);
        }
    }
    return twice / 2;
}

/* Adds the loops that the link from `y` to `z` closes, and takes off the bi-fans that it spoils. */
TRND_INLINE void count_loops(const counter_t *counter, size_t y, size_t z, uint64_t *counts)
{
    const trnd_wiring_t *wiring = &counter->wiring;
    const uint64_t loops = count_common(trnd_wiring_regulators(wiring, y),
                                        trnd_wiring_regulators(wiring, z), wiring->words);
    if (loops == 0) {
        return;
    }
    counts[TRND_CENSUS_FEED_FORWARD] += loops;
    const bool mutual = trnd_wiring_has(wiring, z, y);
    if (!mutual) {
        counts[TRND_CENSUS_FEED_FORWARD_INDUCED] += count_common(
            one_way_regulators(counter, y), one_way_regulators(counter, z), wiring->words);
    }
    if (loops > 1 && (!mutual || y < z)) {
        counts[TRND_CENSUS_BI_FAN_INDUCED] -= count_unlinked_pairs(counter, y, z);
    }
}

TRND_INLINE trnd_census_t count_motifs(const counter_t *counter)
{
    const trnd_network_t *network = counter->wiring.network;
    trnd_census_t census = {0};
    find_one_way_links(counter);
    for (size_t a = 0; a < network->regulator_count; a++) {
        count_fans(counter, a, census.counts);
    }
    for (size_t i = 0; i < network->link_count; i++) {
        count_loops(counter, network->links[i].regulator, counter->wiring.targets[i],
                    census.counts);
    }
    return census;
}

static trnd_census_t count_portable(const counter_t *counter)
{
    return count_motifs(counter);
}

TRND_AVX2 static trnd_census_t count_avx2(const counter_t *counter)
{
    return count_motifs(counter);
}

typedef struct {
    counter_t *counters; /* by worker */
    trnd_census_t (*count)(const counter_t *);
    trnd_census_t *censuses;
} survey_t;

static int take_one(void *shared, size_t index, size_t worker, trnd_context_t *context)
{
    const survey_t *survey = shared;
    counter_t *counter = &survey->counters[worker];
    trnd_wiring_shuffle(&counter->wiring, trnd_random_mix(context->seed, index));
    survey->censuses[1 + index] = survey->count(counter);
    return TRND_OK;
}

static counter_t counter_new(trnd_arena_t *arena, const trnd_network_t *network)
{
    counter_t counter = {.wiring = trnd_wiring_new(arena, network)};
    counter.unlinked = TRND_NEW(arena, uint64_t, network->regulator_count * counter.wiring.words);
    counter.one_way = TRND_NEW(arena, uint64_t, network->regulator_count * counter.wiring.words);
    counter.common = TRND_NEW(arena, uint64_t, counter.wiring.words);
    counter.shared = TRND_NEW(arena, uint32_t, network->regulator_count);
    counter.spoilt = TRND_NEW(arena, uint32_t, network->regulator_count);
    return counter;
}

int trnd_census_take(const trnd_network_t *network, size_t random_count, trnd_census_t *censuses,
                     trnd_context_t *context)
{
    trnd_arena_t arena = {0};
    survey_t survey = {
        .counters = TRND_NEW(&arena, counter_t, context->threads),
        .count = trnd_cpu_level() >= TRND_CPU_AVX2 ? count_avx2 : count_portable,
        .censuses = censuses,
    };
    for (size_t worker = 0; !arena.failed && worker < context->threads; worker++) {
        survey.counters[worker] = counter_new(&arena, network);
    }
    int ret = trnd_arena_check(&arena, &context->error);
    if (ret == TRND_OK) {
        censuses[0] = survey.count(&survey.counters[0]);
        ret = trnd_parallel_for(random_count, take_one, &survey, context);
    }
    trnd_arena_free(&arena);
    return ret;
}

size_t trnd_census_memory(size_t regulators, size_t nodes, size_t links)
{
    return trnd_wiring_memory(regulators, nodes + 2 * regulators, links);
}

trnd_significance_t trnd_census_significance(const trnd_census_t *censuses, size_t random_count,
                                             trnd_census_row_t row)
{
    trnd_significance_t result = {NAN, NAN, NAN, NAN};
    if (random_count == 0) {
        return result;
    }
    const uint64_t real = censuses[0].counts[row];
    const uint64_t *counts = &censuses[1].counts[row];
    size_t as_high = 1;
    for (size_t i = 1; i <= random_count; i++) {
        as_high += censuses[i].counts[row] >= real;
    }
    result.p = (double)as_high / (double)(random_count + 1);
    result.mean = gsl_stats_ulong_mean(counts, TRND_CENSUS_ROWS, random_count);
    result.deviation = gsl_stats_ulong_sd_m(counts, TRND_CENSUS_ROWS, random_count, result.mean);
    if (result.deviation > 0) {
        result.z = ((double)real - result.mean) / result.deviation;
    }
    return result;
}
