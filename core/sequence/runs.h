/* Runs of genes that lie close behind one another on one strand. In bacteria most are operons, so
 * they stand in where the user has none. */
#ifndef TRND_SEQUENCE_RUNS_H
#define TRND_SEQUENCE_RUNS_H

#include "core/read/study.h"

/* For qsort on pointers to genes: each strand of each contig, in the order of transcription. */
int trnd_gene_compare_places(const void *left, const void *right);

/* Whether `gene` carries on the run that `before` is in. */
bool trnd_gene_follows(const trnd_gene_t *gene, const trnd_gene_t *before);

/* Makes `grouped` a view of `study` whose operons are the runs of its genes. A gene with no place
 * is alone. The view is not to be freed, nor to have operons looked up in it by name. */
TRND_MUST_USE int trnd_study_group_runs(const trnd_study_t *study, trnd_arena_t *arena,
                                        trnd_study_t *grouped, trnd_error_t *error);

#endif
