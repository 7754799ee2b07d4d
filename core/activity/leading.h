/* The first singular vector of a small matrix, for loops that need hundreds of them. */
#ifndef TRND_ACTIVITY_LEADING_H
#define TRND_ACTIVITY_LEADING_H

#include "core/base/matrix.h"

#define TRND_LEADING_EXACT 1e-4F

/* The floats of scratch space that a matrix of this size needs. */
size_t trnd_leading_scratch(size_t rows, size_t columns);

/* Fills `vector` with the first left singular vector, and returns its singular value. The search
 * starts from what `vector` holds, and keeps to that side: any guess will do, even zeros. It stops
 * once the residual is below `tolerance`, as a share of the squared value. */
float trnd_leading_vector(const trnd_matrix_t *matrix, float tolerance, float *vector,
                          float *scratch);

#endif
