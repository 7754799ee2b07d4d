#include "core/measure/rank.h"

#include "core/base/order.h"
#include "core/base/random.h"

void trnd_rank_order(const float *values, size_t count, uint64_t seed, uint64_t *scratch,
                     uint32_t *order)
{
    trnd_order_rising(values, count, scratch, order);
    /* Fisher and Yates's shuffle, within each run of equal values. */
    for (size_t first = 0, i = 1; i < count; i++) {
        const uint32_t sample = order[i];
        if (values[sample] != values[order[first]]) {
            first = i;
            continue;
        }
        const size_t place = first + ((trnd_random_mix(seed, i) >> 32) * (i - first + 1) >> 32);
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
