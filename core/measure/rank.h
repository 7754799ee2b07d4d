/* Ranks, with two fair ways to treat equal values. Neither goes by the order of the samples, which
 * would make two genes that are mostly zero look alike. */
#ifndef TRND_MEASURE_RANK_H
#define TRND_MEASURE_RANK_H

#include <stddef.h>
#include <stdint.h>

/* Fills `order` with 0..count-1 so that values[order[i]] rises. Equal values are shuffled by
 * `seed`, so give each variable its own. `scratch` has room for 2 * count. */
void trnd_rank_order(const float *values, size_t count, uint64_t seed, uint64_t *scratch,
                     uint32_t *order);

/* Fills `ranks`, from 0, given such an order. Equal values share the mean of their ranks, as
 * Spearman's correlation wants. */
void trnd_rank_means(const float *values, const uint32_t *order, size_t count, float *ranks);

#endif
