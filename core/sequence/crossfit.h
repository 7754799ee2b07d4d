/* How well each promoter matches matrices that were found in a regulon's promoters without it. */
#ifndef TRND_SEQUENCE_CROSSFIT_H
#define TRND_SEQUENCE_CROSSFIT_H

#include "core/sequence/discover.h"

/* A view: an arena owns the arrays. Each has a row for each regulator. */
typedef struct {
    trnd_matrix_t matches;    /* by operon: 0 for the usual promoter, and for none */
    trnd_matrix_t trusts;     /* by fold: the chance that its matrices are more than chance */
    trnd_matrix_t members;    /* by fold: how many promoters they were found in */
    trnd_pattern_t *patterns; /* the best matrix in all its targets' promoters */
} trnd_crossfit_t;

/* `network` is over operons. `own_operons` has the one that codes for each regulator, or TRND_NONE.
 */
TRND_MUST_USE int trnd_crossfit_init(trnd_crossfit_t *crossfit, const trnd_discovery_t *discovery,
                                     const trnd_network_t *network, const uint32_t *own_operons,
                                     trnd_arena_t *arena, trnd_context_t *context);

#endif
