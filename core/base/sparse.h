/* A network as a sparse matrix of regulators by targets: its products with dense matrices, on the
 * context's threads. The cost goes by the links. */
#ifndef TRND_BASE_SPARSE_H
#define TRND_BASE_SPARSE_H

#include "core/base/context.h"
#include "core/base/matrix.h"
#include "core/base/network.h"

/* Fills each regulator's row of `sums` with the sum of its targets' rows of `by_target`, each times
 * its link's weight. `weights` has one for each link; NULL means 1 for all. */
TRND_MUST_USE int trnd_sparse_sums(const trnd_network_t *network, const float *weights,
                                   const trnd_matrix_t *by_target, trnd_matrix_t *sums,
                                   trnd_context_t *context);

/* Fills `dots`, by link, with the product of its regulator's row and its target's. */
TRND_MUST_USE int trnd_sparse_dots(const trnd_network_t *network, const trnd_matrix_t *by_regulator,
                                   const trnd_matrix_t *by_target, float *dots,
                                   trnd_context_t *context);

#endif
