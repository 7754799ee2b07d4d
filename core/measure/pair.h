/* Two rows of a matrix, for the measures that are wanted for chosen pairs only. */
#ifndef TRND_MEASURE_PAIR_H
#define TRND_MEASURE_PAIR_H

#include <stdint.h>

#include "core/base/context.h"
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

/* Some pairs of rows, and the rows that they use: only those need be prepared. A view. */
typedef struct {
    const trnd_matrix_t *matrix;
    size_t row_count;
    uint32_t *rows; /* of the matrix */
    size_t pair_count;
    trnd_pair_t *pairs; /* of places in `rows` */
} trnd_selection_t;

/* Check the arena before use. */
trnd_selection_t trnd_pairs_select(const trnd_matrix_t *matrix, const trnd_pair_t *pairs,
                                   size_t count, trnd_arena_t *arena);

static inline const float *trnd_selection_row(const trnd_selection_t *selection, size_t place)
{
    return trnd_matrix_row(selection->matrix, selection->rows[place]);
}

/* Fills Pearson's correlation for each pair or, `by_rank`, Spearman's; 0 if a row is constant. */
TRND_MUST_USE int trnd_pairs_correlate(const trnd_selection_t *selection, bool by_rank,
                                       float *correlations, trnd_context_t *context);

#endif
