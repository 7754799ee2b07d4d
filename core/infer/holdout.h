/* A network in two parts: the links that a method is given, and those that it should find. */
#ifndef TRND_INFER_HOLDOUT_H
#define TRND_INFER_HOLDOUT_H

#include "core/read/study.h"

/* The pairs that count are each regulator that has a known link with each gene, less the excluded.
 * All three networks are over the study's genes. A view: an arena owns the arrays. */
typedef struct {
    trnd_network_t known;
    trnd_network_t excluded; /* the known links and, if operons are whole, their operon mates */
    trnd_network_t hidden;   /* those that count */
} trnd_holdout_t;

static inline bool trnd_holdout_counts(const trnd_holdout_t *holdout, size_t regulator)
{
    return trnd_regulon_size(&holdout->known, regulator) > 0;
}

/* Hides `share` of the study's network, rounded to whole links or, with `whole_operons`, to whole
 * pairs of a regulator and an operon. */
TRND_MUST_USE int trnd_holdout_draw(trnd_holdout_t *holdout, const trnd_study_t *study,
                                    bool whole_operons, double share, uint64_t seed,
                                    trnd_arena_t *arena, trnd_error_t *error);

/* Hides what `truth` adds to `known`, which must outlive the hold-out. */
TRND_MUST_USE int trnd_holdout_init(trnd_holdout_t *holdout, const trnd_study_t *study,
                                    bool whole_operons, const trnd_network_t *known,
                                    const trnd_network_t *truth, trnd_arena_t *arena,
                                    trnd_error_t *error);

#endif
