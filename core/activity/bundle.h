/* Small positive definite systems of one size, solved side by side: each has a lane of the
 * processor's vectors. For a hundred unknowns that is several times quicker than LAPACK. */
#ifndef TRND_ACTIVITY_BUNDLE_H
#define TRND_ACTIVITY_BUNDLE_H

#include <stdbool.h>
#include <stddef.h>

#include "core/base/cpu.h"

enum {
    TRND_BUNDLE_LANES = 16
};

/* One value of each system. */
typedef float trnd_lanes_t[TRND_BUNDLE_LANES];

/* A bundle is the rows of the lower triangle, end to end, and then the right sides as one row more.
 * This is where a row starts; the room that it needs is up to the start of row `size + 1`. */
static inline size_t trnd_bundle_row(size_t row)
{
    return row * (row + 1) / 2;
}

/* Replaces the right sides by the solutions. False if a system is not definite. */
bool trnd_bundle_solve(trnd_lanes_t *bundle, size_t size, trnd_cpu_t level);

#endif
