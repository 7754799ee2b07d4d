#include "core/measure/pair.h"

#include <string.h>

/* `places` counts from 1, with 0 for a row that has none yet. */
static uint32_t place_of(uint32_t row, uint32_t *places, size_t *used)
{
    if (places[row] == 0) {
        places[row] = (uint32_t)++ * used;
    }
    return places[row] - 1;
}

trnd_selection_t trnd_pairs_select(const trnd_matrix_t *rows, const trnd_pair_t *pairs,
                                   size_t count, trnd_arena_t *arena)
{
    trnd_selection_t selection = {.pairs = TRND_NEW(arena, trnd_pair_t, count)};
    uint32_t *places = TRND_NEW(arena, uint32_t, rows->rows);
    size_t used = 0;
    for (size_t i = 0; !arena->failed && i < count; i++) {
        selection.pairs[i].first = place_of(pairs[i].first, places, &used);
        selection.pairs[i].second = place_of(pairs[i].second, places, &used);
    }
    selection.rows = trnd_matrix_new(arena, used, rows->columns);
    for (size_t row = 0; !arena->failed && row < rows->rows; row++) {
        if (places[row] != 0) {
            memcpy(trnd_matrix_row(&selection.rows, places[row] - 1), trnd_matrix_row(rows, row),
                   rows->columns * sizeof(float));
        }
    }
    return selection;
}
