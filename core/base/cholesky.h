/* Symmetric positive definite matrices, on the context's threads. Only the lower triangle is read.
 * A matrix that is not definite gives TRND_ERR_NUMERIC. */
#ifndef TRND_BASE_CHOLESKY_H
#define TRND_BASE_CHOLESKY_H

#include "core/base/context.h"
#include "core/base/matrix.h"

/* Replaces the lower triangle of the first `size` rows by L, where L * L' is what stood there. */
TRND_MUST_USE int trnd_cholesky_factor(trnd_matrix_t *square, size_t size, trnd_context_t *context);

/* Replaces the matrix by its inverse, in both triangles. */
TRND_MUST_USE int trnd_cholesky_invert(trnd_matrix_t *square, trnd_context_t *context);

#endif
