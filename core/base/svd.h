/* Eigenvectors and singular vectors. */
#ifndef TRND_BASE_SVD_H
#define TRND_BASE_SVD_H

#include "core/base/context.h"
#include "core/base/matrix.h"

/* Replaces a symmetric matrix, of which only the lower triangle is read, by its eigenvectors: one
 * in each row, by falling eigenvalue. On the calling thread. */
TRND_MUST_USE int trnd_eigen(trnd_matrix_t *symmetric, float *values, trnd_error_t *error);

/* matrix = left * diag(values) * right', or nearly so where components are left out. */
typedef struct {
    size_t rank;
    float *values;       /* falling, and above zero */
    trnd_matrix_t left;  /* the matrix's rows by `rank` */
    trnd_matrix_t right; /* the matrix's columns by `rank` */
} trnd_svd_t;

/* The leading components of a matrix: at most `most`, and none weaker than about a thousandth of
 * the first, which floats cannot resolve.
 *
 * The cost is linear in the longer side. It is cubic in the shorter, unless that is over a thousand
 * and over three times `most`: then it is linear in both, and components whose values lie close to
 * the last one's are approximate. The result depends on neither the seed nor the threads. */
TRND_MUST_USE int trnd_svd(const trnd_matrix_t *matrix, size_t most, trnd_arena_t *arena,
                           trnd_svd_t *svd, trnd_context_t *context);

/* Replaces a tall matrix by its left singular vectors, and fills `values` with one for each column.
 * Components that are too weak to resolve are zeros in both. */
TRND_MUST_USE int trnd_svd_in_place(trnd_matrix_t *matrix, float *values, trnd_context_t *context);

#endif
