/* Two rows of a matrix, for the measures that are wanted for chosen pairs only. */
#ifndef TRND_MEASURE_PAIR_H
#define TRND_MEASURE_PAIR_H

#include <stdint.h>

#include "core/base/matrix.h"

typedef struct {
    uint32_t first;
    uint32_t second;
} trnd_pair_t;

/* How many pairs `count` things make. */
static inline uint64_t trnd_pairs_among(uint64_t count)
{
    return count * (count - 1) / 2;
}

/* A copy of only the rows that some pairs use, and the same pairs over that copy. */
typedef struct {
    trnd_matrix_t rows;
    trnd_pair_t *pairs;
} trnd_selection_t;

/* Check the arena before use. */
trnd_selection_t trnd_pairs_select(const trnd_matrix_t *rows, const trnd_pair_t *pairs,
                                   size_t count, trnd_arena_t *arena);

#endif
