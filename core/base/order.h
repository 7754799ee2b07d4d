/* Sorting by score, in linear time. */
#ifndef TRND_BASE_ORDER_H
#define TRND_BASE_ORDER_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "core/base/error.h"

/* An integer that sorts as the float does. Adding 0 makes the two zeros one. */
static inline uint32_t trnd_order_key(float key)
{
    key += 0.0F;
    uint32_t bits;
    memcpy(&bits, &key, sizeof bits);
    return bits ^ (-(bits >> 31) | 0x80000000U);
}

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
