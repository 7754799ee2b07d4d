/* Sorting by score, in linear time. */
#ifndef TRND_BASE_ORDER_H
#define TRND_BASE_ORDER_H

#include <stddef.h>
#include <stdint.h>

#include "core/base/error.h"

/* Fills `order` with 0..count-1 so that keys[order[i]] rises; equal keys keep their order.
 * `scratch` has room for 2 * count. It allocates nothing, so it suits a hot loop. */
void trnd_order_rising(const float *keys, size_t count, uint64_t *scratch, uint32_t *order);

/* The same for doubles. NAN comes last. */
void trnd_order_rising_wide(const double *keys, size_t count, uint64_t *scratch, uint32_t *order);

/* Fills `best` with the indices of the `wanted` highest scores, best first; of equal scores the
 * lower index comes first. `wanted` is at most `count`, and no score is NAN. It takes memory in
 * proportion to `wanted`. */
TRND_MUST_USE int trnd_order_best(const float *scores, size_t count, size_t wanted, uint32_t *best,
                                  trnd_error_t *error);

#endif
