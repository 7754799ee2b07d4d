/* A regulator's targets are a row of bits, so those that two share are an AND away. */
#include <string.h>

#include "core/base/cpu.h"
#include "core/measure/pair.h"
#include "core/motif/count.h"

typedef struct {
    const trnd_wiring_t *wiring;
    uint64_t *one_way; /* the wiring's bits, without mutual links */
    uint64_t *once;    /* with one direction of each */
    uint64_t *common;  /* one row */
} counter_t;

static void remove_mutual_links(const counter_t *counter)
{
    const trnd_wiring_t *wiring = counter->wiring;
    const size_t bytes = wiring->network->regulator_count * wiring->words * sizeof(uint64_t);
    memcpy(counter->one_way, wiring->bits, bytes);
    memcpy(counter->once, wiring->bits, bytes);
    for (size_t i = 0; i < wiring->network->link_count; i++) {
        const trnd_wire_t wire = wiring->wires[i];
        if (trnd_wiring_has(wiring, wire.to, wire.from)) {
            trnd_bits_toggle(counter->one_way + wire.from * wiring->words, wire.to, true);
            trnd_bits_toggle(counter->once + wire.from * wiring->words, wire.to,
                             wire.to < wire.from);
        }
    }
}

TRND_INLINE uint64_t count_common(const uint64_t *left, const uint64_t *right, size_t words)
{
    uint64_t count = 0;
    /* The rounding changes nothing, but tells the compiler that no odd words are left over. */
    for (size_t word = 0; word < words / TRND_LINE_WORDS * TRND_LINE_WORDS; word++) {
        count += (uint64_t)__builtin_popcountll(left[word] & right[word]);
    }
    return count;
}

/* Of the nodes that `a` and `b` both have a one-way link to, the pairs that are linked. */
TRND_INLINE uint64_t count_linked_targets(const counter_t *counter, size_t a, size_t b)
{
    const size_t words = counter->wiring->words;
    const size_t regulators = counter->wiring->network->regulator_count;
    uint64_t *restrict common = counter->common;
    for (size_t word = 0; word < words; word++) {
        common[word] = counter->one_way[a * words + word] & counter->one_way[b * words + word];
    }
    uint64_t linked = 0;
    for (size_t word = 0; word < trnd_bits_words(regulators); word++) {
        for (uint64_t bits = common[word]; bits != 0; bits &= bits - 1) {
            const size_t node = word * TRND_WORD_BITS + (size_t)__builtin_ctzll(bits);
            if (node < regulators) {
                linked += count_common(common, counter->once + node * words, words);
            }
        }
    }
    return linked;
}

TRND_INLINE trnd_census_t count_pairs(const counter_t *counter)
{
    const trnd_wiring_t *wiring = counter->wiring;
    const size_t words = wiring->words;
    trnd_census_t census = {0};
    for (size_t a = 0; a < wiring->network->regulator_count; a++) {
        for (size_t b = 0; b < a; b++) {
            const uint64_t links =
                (uint64_t)trnd_wiring_has(wiring, a, b) + trnd_wiring_has(wiring, b, a);
            const uint64_t shared =
                count_common(wiring->bits + a * words, wiring->bits + b * words, words);
            const uint64_t one_way =
                count_common(counter->one_way + a * words, counter->one_way + b * words, words);
            census.counts[TRND_CENSUS_FEED_FORWARD] += links * shared;
            census.counts[TRND_CENSUS_BI_FAN] += trnd_pairs_among(shared);
            census.counts[TRND_CENSUS_FEED_FORWARD_INDUCED] += (links == 1) * one_way;
            if (links == 0 && one_way > 1) {
                census.counts[TRND_CENSUS_BI_FAN_INDUCED] +=
                    trnd_pairs_among(one_way) - count_linked_targets(counter, a, b);
            }
        }
    }
    return census;
}

static trnd_census_t count_portable(const counter_t *counter)
{
    return count_pairs(counter);
}

TRND_AVX2 static trnd_census_t count_avx2(const counter_t *counter)
{
    return count_pairs(counter);
}

TRND_AVX512 static trnd_census_t count_avx512(const counter_t *counter)
{
    return count_pairs(counter);
}

int trnd_count_dense(const trnd_wiring_t *wiring, trnd_census_t *census, trnd_error_t *error)
{
    static trnd_census_t (*const count[TRND_CPU_LEVELS])(const counter_t *) = {
        count_portable, count_avx2, count_avx512};
    const size_t words = wiring->network->regulator_count * wiring->words;
    trnd_arena_t arena = {0};
    const counter_t counter = {
        .wiring = wiring,
        .one_way = TRND_NEW(&arena, uint64_t, words),
        .once = TRND_NEW(&arena, uint64_t, words),
        .common = TRND_NEW(&arena, uint64_t, wiring->words),
    };
    const int ret = trnd_arena_check(&arena, error);
    if (ret == TRND_OK) {
        remove_mutual_links(&counter);
        *census = count[trnd_cpu_level()](&counter);
    }
    trnd_arena_free(&arena);
    return ret;
}
