/* Partial correlation: what is left of a correlation when a third variable is held still. */
#ifndef TRND_MEASURE_PARTIAL_H
#define TRND_MEASURE_PARTIAL_H

#include <math.h>

#include "core/base/cpu.h"

/* The correlation of x and y given z, from the three plain ones. From three correlations that are
 * each given w, it is the second-order one, given z and w. If z explains all of x or y, nothing is
 * left to correlate, and the result is near 0. It has no branch, so a loop over it vectorises. */
TRND_INLINE float trnd_partial_correlation(float xy, float xz, float yz)
{
    const float least_left = 1e-6F;
    const float x_left = fabsf(1 - xz * xz) + least_left;
    const float y_left = fabsf(1 - yz * yz) + least_left;
    return (xy - xz * yz) / sqrtf(x_left * y_left);
}

#endif
