/* Likeness of promoters by the short words that they hold. It catches what no one matrix does: many
 * weak sites, as Lrp and H-NS have, and the make-up of a whole promoter. */
#ifndef TRND_SEQUENCE_SPECTRUM_H
#define TRND_SEQUENCE_SPECTRUM_H

#include "core/base/network.h"
#include "core/sequence/index.h"

/* A row for each promoter: how far each word's frequency is above or below the usual. */
TRND_MUST_USE int trnd_spectra_init(trnd_matrix_t *spectra, const trnd_index_t *index,
                                    trnd_arena_t *arena, trnd_error_t *error);

/* A view: an arena owns the matrices. Each has a row for each regulator. */
typedef struct {
    /* By operon: how like its promoter is to those of the regulon that lie outside its fold, in
     * standard deviations. */
    trnd_matrix_t likeness;
    trnd_matrix_t trusts; /* by fold: from 0 to 1, as those promoters are few or many */
} trnd_likeness_t;

TRND_MUST_USE int trnd_spectra_compare(const trnd_matrix_t *spectra, const trnd_index_t *index,
                                       const trnd_network_t *network, trnd_arena_t *arena,
                                       trnd_likeness_t *found, trnd_context_t *context);

#endif
