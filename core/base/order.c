/* A radix sort, least significant byte first, of words that hold a key above an index. */
#include "core/base/order.h"

#include <glib.h>
#include <math.h>
#include <string.h>

#include "core/base/arena.h"

enum {
    KEY_BYTES = 4,
    BUCKETS = 256,
    LEAST_ROOM = 1024,
};

static size_t key_byte(uint64_t word, int byte)
{
    return (word >> (32 + 8 * byte)) % BUCKETS;
}

/* Sorts the first `count` words, with as many after them as room to work in. Returns where
 * they end up. */
static const uint64_t *sort_words(uint64_t *words, size_t count)
{
    uint32_t next[KEY_BYTES][BUCKETS] = {0};
    for (size_t i = 0; i < count; i++) {
        for (int byte = 0; byte < KEY_BYTES; byte++) {
            next[byte][key_byte(words[i], byte)]++;
        }
    }
    uint64_t *from = words;
    uint64_t *into = words + count;
    for (int byte = 0; byte < KEY_BYTES && count > 0; byte++) {
        if (next[byte][key_byte(from[0], byte)] == count) {
            continue;
        }
        uint32_t start = 0;
        for (size_t bucket = 0; bucket < BUCKETS; bucket++) {
            const uint32_t size = next[byte][bucket];
            next[byte][bucket] = start;
            start += size;
        }
        for (size_t i = 0; i < count; i++) {
            into[next[byte][key_byte(from[i], byte)]++] = from[i];
        }
        uint64_t *sorted = into;
        into = from;
        from = sorted;
    }
    return from;
}

static void take_indices(const uint64_t *words, size_t count, uint32_t *order)
{
    for (size_t i = 0; i < count; i++) {
        order[i] = (uint32_t)words[i];
    }
}

void trnd_order_rising(const float *keys, size_t count, uint64_t *scratch, uint32_t *order)
{
    for (size_t i = 0; i < count; i++) {
        scratch[i] = (uint64_t)trnd_order_key(keys[i]) << 32 | i;
    }
    take_indices(sort_words(scratch, count), count, order);
}

static uint64_t sortable_wide(double key)
{
    key += 0.0;
    uint64_t bits;
    memcpy(&bits, &key, sizeof bits);
    return isnan(key) ? UINT64_MAX : bits ^ (-(bits >> 63) | 1ULL << 63);
}

void trnd_order_rising_wide(const double *keys, size_t count, uint64_t *scratch, uint32_t *order)
{
    /* The sort is stable, so sorting by the low half and then by the high half sorts by both. */
    for (size_t i = 0; i < count; i++) {
        scratch[i] = sortable_wide(keys[i]) << 32 | i;
    }
    take_indices(sort_words(scratch, count), count, order);
    for (size_t i = 0; i < count; i++) {
        scratch[i] = sortable_wide(keys[order[i]]) >> 32 << 32 | order[i];
    }
    take_indices(sort_words(scratch, count), count, order);
}

/* Candidates gather until their room is full; the best then stay, and set the bar for more. */
int trnd_order_best(const float *scores, size_t count, size_t wanted, uint32_t *best,
                    trnd_error_t *error)
{
    const size_t room = MIN(count, 2 * wanted + LEAST_ROOM);
    trnd_arena_t arena = {0};
    uint64_t *words = TRND_NEW(&arena, uint64_t, 2 * room);
    const int ret = trnd_arena_check(&arena, error);
    if (ret != TRND_OK || wanted == 0) {
        goto out;
    }
    size_t held = 0;
    float bar = NAN; /* which every score passes */
    for (size_t i = 0; i < count; i++) {
        if (scores[i] <= bar) {
            continue;
        }
        if (held == room) {
            memmove(words, sort_words(words, held), wanted * sizeof *words);
            held = wanted;
            bar = scores[(uint32_t)words[wanted - 1]];
        }
        words[held++] = (uint64_t)trnd_order_key(-scores[i]) << 32 | i;
    }
    take_indices(sort_words(words, held), wanted, best);
out:
    trnd_arena_free(&arena);
    return ret;
}
