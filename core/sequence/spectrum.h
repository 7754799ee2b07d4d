/* Likeness of promoters by the short words that they hold. It catches what no one matrix does: many
 * weak sites, as Lrp and H-NS have, and the make-up of a whole promoter. */
#ifndef TRND_SEQUENCE_SPECTRUM_H
#define TRND_SEQUENCE_SPECTRUM_H

#include "core/base/network.h"
#include "core/sequence/index.h"

/* A row for each promoter: how far each word's frequency is
 * above or below the usual. */
TRND_MUST_USE int trnd_spectra_init(trnd_matrix_t *spectra, const trnd_index_t *index,
                                    trnd_arena_t *arena, trnd_error_t *error);

/* Fills two matrices of zeros, regulators by operons, with how like each promoter is to those of
 * the regulon that lie outside its fold, in standard deviations: `plain` as it is, and `trusted`
 * shrunk where they are few. */
TRND_MUST_USE int trnd_spectra_compare(const trnd_matrix_t *spectra, const trnd_index_t *index,
                                       const trnd_network_t *network, trnd_matrix_t *plain,
                                       trnd_matrix_t *trusted, trnd_context_t *context);

#endif
