/* Two ways to count the motifs of one wiring, with the same result. Private to motif.
 *
 * Neither visits a motif. Two regulators that share s targets make s (s - 1) / 2 bi-fans and, for
 * each link between them, s feed-forward loops. An induced motif has only one-way links; the
 * induced bi-fans are theirs, less those whose regulators are linked, and less those whose targets
 * are.
 */
#ifndef TRND_MOTIF_COUNT_H
#define TRND_MOTIF_COUNT_H

#include "core/motif/census.h"
#include "core/motif/wiring.h"

/* In time that goes with the pairs of links that share a target. */
TRND_MUST_USE int trnd_count_sparse(const trnd_wiring_t *wiring, trnd_census_t *census,
                                    trnd_error_t *error);

/* In time that goes with the pairs of regulators times the nodes, but hundreds at a stroke. */
TRND_MUST_USE int trnd_count_dense(const trnd_wiring_t *wiring, trnd_census_t *census,
                                   trnd_error_t *error);

#endif
