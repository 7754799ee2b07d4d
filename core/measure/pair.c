#include "core/measure/pair.h"

#include <cblas.h>
#include <string.h>

#include "core/base/order.h"
#include "core/measure/rank.h"

enum {
    ROWS_PER_TASK = 16,
    PAIRS_PER_TASK = 1024,
};

/* `places` counts from 1, with 0 for a row that has none yet. */
static uint32_t place_of(trnd_selection_t *selection, uint32_t row, uint32_t *places)
{
    if (places[row] == 0) {
        selection->rows[selection->row_count++] = row;
        places[row] = (uint32_t)selection->row_count;
    }
    return places[row] - 1;
}

trnd_selection_t trnd_pairs_select(const trnd_matrix_t *matrix, const trnd_pair_t *pairs,
                                   size_t count, trnd_arena_t *arena)
{
    trnd_selection_t selection = {
        .matrix = matrix,
        .rows = TRND_NEW(arena, uint32_t, matrix->rows),
        .pair_count = count,
        .pairs = TRND_NEW(arena, trnd_pair_t, count),
    };
    uint32_t *places = TRND_NEW(arena, uint32_t, matrix->rows);
    for (size_t i = 0; !arena->failed && i < count; i++) {
        selection.pairs[i].first = place_of(&selection, pairs[i].first, places);
        selection.pairs[i].second = place_of(&selection, pairs[i].second, places);
    }
    return selection;
}

typedef struct {
    const trnd_selection_t *selection;
    bool by_rank;
    trnd_matrix_t unit; /* by place: the product of two rows is their correlation */
    float *correlations;
} correlating_t;

static int standardise(void *shared, size_t first, size_t end, size_t worker,
                       trnd_context_t *context)
{
    (void)worker;
    const correlating_t *work = shared;
    trnd_matrix_t rows = trnd_matrix_rows(&work->unit, first, end - first);
    trnd_arena_t arena = {0};
    uint64_t *scratch = TRND_NEW(&arena, uint64_t, 2 * rows.columns);
    uint32_t *order = TRND_NEW(&arena, uint32_t, rows.columns);
    const int ret = trnd_arena_check(&arena, &context->error);
    for (size_t i = 0; ret == TRND_OK && i < rows.rows; i++) {
        const float *values = trnd_selection_row(work->selection, first + i);
        if (work->by_rank) {
            trnd_order_rising(values, rows.columns, scratch, order);
            trnd_rank_means(values, order, rows.columns, trnd_matrix_row(&rows, i));
        } else {
            memcpy(trnd_matrix_row(&rows, i), values, rows.columns * sizeof *values);
        }
    }
    trnd_matrix_centre_rows(&rows);
    trnd_matrix_unit_rows(&rows);
    trnd_arena_free(&arena);
    return ret;
}

static int multiply(void *shared, size_t first, size_t end, size_t worker, trnd_context_t *context)
{
    (void)worker;
    (void)context;
    const correlating_t *work = shared;
    const trnd_matrix_t *rows = &work->unit;
    for (size_t i = first; i < end; i++) {
        const trnd_pair_t pair = work->selection->pairs[i];
        work->correlations[i] = cblas_sdot((int)rows->columns, trnd_matrix_row(rows, pair.first), 1,
                                           trnd_matrix_row(rows, pair.second), 1);
    }
    return TRND_OK;
}

int trnd_pairs_correlate(const trnd_selection_t *selection, bool by_rank, float *correlations,
                         trnd_context_t *context)
{
    trnd_arena_t arena = {0};
    correlating_t work = {selection, by_rank, .correlations = correlations};
    work.unit = trnd_matrix_new(&arena, selection->row_count, selection->matrix->columns);
    int ret = trnd_arena_check(&arena, &context->error);
    if (ret == TRND_OK) {
        ret = trnd_parallel_ranges(work.unit.rows, ROWS_PER_TASK, standardise, &work, context);
    }
    if (ret == TRND_OK) {
        ret = trnd_parallel_ranges(selection->pair_count, PAIRS_PER_TASK, multiply, &work, context);
    }
    trnd_arena_free(&arena);
    return ret;
}
