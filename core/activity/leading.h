/* The first eigenvector of a small matrix, for loops that need hundreds of them. */
#ifndef TRND_ACTIVITY_LEADING_H
#define TRND_ACTIVITY_LEADING_H

#include "core/base/matrix.h"

/* The floats of scratch space that a matrix with this many rows needs. */
size_t trnd_leading_scratch(size_t size);

/* Fills `vector` for the largest eigenvalue of a symmetric matrix, of which it reads the lower
 * triangle. */
void trnd_leading_vector(const trnd_matrix_t *symmetric, float *vector, float *scratch);

#endif
