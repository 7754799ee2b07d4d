#include "core/measure/rank.h"

#include <math.h>

#include "core/base/order.h"
#include "core/base/random.h"

void trnd_rank_order(const float *values, size_t count, uint64_t seed, uint64_t *scratch,
                     uint32_t *order)
{
    trnd_order_rising(values, count, scratch, order);
    /* Fisher and Yates's shuffle, within each run of equal values. It has no branch on ties, which
     * cannot be foreseen: a run of one is shuffled too. Knuth's generator is enough for it. */
    uint64_t random = trnd_random_mix(seed, 0);
    float last = NAN;
    for (size_t first = 0, i = 0; i < count; i++) {
        const uint32_t sample = order[i];
        first += (i - first) * (values[sample] != last);
        last = values[sample];
        random = random * 6364136223846793005U + 1442695040888963407U;
        const size_t place = first + ((random >> 32) * (i - first + 1) >> 32);
        order[i] = order[place];
        order[place] = sample;
    }
}

void trnd_rank_means(const float *values, const uint32_t *order, size_t count, float *ranks)
{
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && values[order[end]] == values[order[first]]) {
            end++;
        }
        for (size_t i = first; i < end; i++) {
            ranks[order[i]] = (float)(first + end - 1) / 2;
        }
    }
}
