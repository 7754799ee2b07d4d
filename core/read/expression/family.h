/* GEO's SOFT file for a whole series: a table for the platform, then one for each sample. */
#ifndef TRND_READ_FAMILY_H
#define TRND_READ_FAMILY_H

#include "core/read/expression/grid.h"

bool trnd_family_is(const trnd_records_t *records);

/* As trnd_grid_read. */
TRND_MUST_USE int trnd_family_read(trnd_grid_t *grid, const trnd_reader_t *reader);

#endif
