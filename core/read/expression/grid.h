/* A table of numbers with named rows and columns, as the file has it: which side is the genes, and
 * what the numbers mean, is decided later. */
#ifndef TRND_READ_GRID_H
#define TRND_READ_GRID_H

#include "core/read/formats/formats.h"

typedef struct {
    const char *id;
    const char *name; /* a second identifier, or "" */
    size_t line;
    size_t slot; /* its row of the matrix */
} trnd_grid_row_t;

typedef struct {
    const char *name;
    size_t place; /* in the file, from 1 */
} trnd_grid_column_t;

typedef struct {
    size_t row_count;
    trnd_grid_row_t *rows;
    size_t column_count; /* those that hold numbers */
    trnd_grid_column_t *columns;
    const char *corner; /* what stands above the ids */
    size_t header_line;
    bool named_rows; /* if not, they have been numbered */
    bool named_columns;
    bool genes_in_rows; /* the format fixes it */
    bool turned;        /* a column's place is then a line, and a row's line a column */
    trnd_names_t texts;
    trnd_arena_t arena;
    trnd_buffer_t row_buffer;
    trnd_buffer_t value_buffer; /* the matrix, by rows: NAN where missing, never infinite */
} trnd_grid_t;

static inline float *trnd_grid_slot(const trnd_grid_t *grid, size_t slot)
{
    return (float *)grid->value_buffer.data + slot * grid->column_count;
}

static inline float *trnd_grid_values(const trnd_grid_t *grid, size_t row)
{
    return trnd_grid_slot(grid, grid->rows[row].slot);
}

/* Makes room for `count` rows in all, without their values. */
TRND_MUST_USE int trnd_grid_reserve_rows(trnd_grid_t *grid, size_t count, trnd_error_t *error);

/* It gives at least one row and one column. Free the grid whatever the outcome. */
TRND_MUST_USE int trnd_grid_read(trnd_grid_t *grid, const trnd_reader_t *reader);

void trnd_grid_free(trnd_grid_t *grid);

#endif
