/* What to test a gene against, to learn whether it follows a regulator.
 *
 * An estimated activity is no fair witness: it was fitted to the known targets of its own regulator
 * and of every other, and follows them even in noise. A fair one is what the regulator's targets
 * have in common, found from those targets alone and without the gene itself.
 */
#ifndef TRND_INFER_WITNESS_H
#define TRND_INFER_WITNESS_H

#include "core/base/context.h"
#include "core/read/study.h"

/* The pattern over the samples that each regulator's known targets share. Each matrix has a row for
 * each of the study's regulators, which is zeros where there is no target to go by. */
typedef struct {
    trnd_matrix_t whole;
    trnd_matrix_t halves[2]; /* from the first, third, ... target, and from the others */
} trnd_regulon_patterns_t;

TRND_MUST_USE int trnd_regulon_patterns(const trnd_study_t *study, trnd_arena_t *arena,
                                        trnd_regulon_patterns_t *patterns, trnd_context_t *context);

/* How alike the two halves of a regulon are, from 0 to 1, and the chance of as much in noise. Both
 * are NAN for a regulator with fewer than two targets. */
double trnd_regulon_coherence(const trnd_study_t *study, const trnd_regulon_patterns_t *patterns,
                              size_t regulator, double *p);

/* The pattern that is independent of the gene unless the link is real; NULL if there is none. */
const float *trnd_regulon_witness(const trnd_study_t *study,
                                  const trnd_regulon_patterns_t *patterns, size_t regulator,
                                  size_t gene);

#endif
