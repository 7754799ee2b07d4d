/* The rows of a grid, read into slots that have a value for every column of the file. */
#ifndef TRND_READ_ROWS_H
#define TRND_READ_ROWS_H

#include "core/read/expression/grid.h"
#include "core/read/expression/layout.h"

/* What was seen in a column besides numbers. */
typedef struct {
    bool describes; /* by its name or place; its fields were not read */
    size_t texts;
    const char *first_text;
    size_t first_text_line;
} trnd_column_tally_t;

/* Fills the grid's rows, and `columns`, which starts zeroed and is as wide as the layout. */
TRND_MUST_USE int trnd_rows_read(trnd_grid_t *grid, const trnd_layout_t *layout,
                                 trnd_column_tally_t *columns, const trnd_reader_t *reader);

#endif
