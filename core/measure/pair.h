/* Two rows of a matrix, for the measures that are wanted for chosen pairs only. */
#ifndef TRND_MEASURE_PAIR_H
#define TRND_MEASURE_PAIR_H

#include <stdint.h>

typedef struct {
    uint32_t first;
    uint32_t second;
} trnd_pair_t;

/* How many pairs `count` things make. */
static inline uint64_t trnd_pairs_among(uint64_t count)
{
    return count * (count - 1) / 2;
}

#endif
