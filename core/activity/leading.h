/* The first eigenvector of a small matrix, for loops that need hundreds of them. */
#ifndef TRND_ACTIVITY_LEADING_H
#define TRND_ACTIVITY_LEADING_H

#include "core/base/matrix.h"

/* The tolerance beyond which floats gain nothing. */
#define TRND_LEADING_EXACT 1e-4F

/* The floats of scratch space that a matrix with this many rows needs. */
size_t trnd_leading_scratch(size_t size);

/* Fills `vector` for the largest eigenvalue of a symmetric matrix, of which it reads the lower
 * triangle. It stops once the residual is below `tolerance`, as a share of that value. */
void trnd_leading_vector(const trnd_matrix_t *symmetric, float tolerance, float *vector,
                         float *scratch);

#endif
