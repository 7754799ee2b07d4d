/* Whether values are logarithms, linear or counts. */
#ifndef TRND_READ_SCALE_H
#define TRND_READ_SCALE_H

#include "core/read/expression/grid.h"

/* In the order of trnd_scale_names. */
typedef enum {
    TRND_SCALE_AUTO,
    TRND_SCALE_LOG,
    TRND_SCALE_LINEAR,
    TRND_SCALE_COUNTS,
} trnd_scale_kind_t;

typedef struct {
    trnd_scale_kind_t kind;
    float offset; /* added before the logarithm is taken */
} trnd_scale_t;

/* Finds the scale from the values, or takes it from the options and checks it against them.
 */
TRND_MUST_USE int trnd_scale_find(trnd_scale_t *scale, const trnd_grid_t *grid,
                                  const trnd_reader_t *reader);

#endif
