/* Which side of a table is the genes. */
#ifndef TRND_READ_ORIENTATION_H
#define TRND_READ_ORIENTATION_H

#include "core/read/expression/grid.h"

/* Turns the grid if its rows are samples, and fails where nothing shows which they are. */
TRND_MUST_USE int trnd_grid_orient(trnd_grid_t *grid, const trnd_reader_t *reader);

#endif
