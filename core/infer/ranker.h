/* The learned ranker: scores each regulator with each gene by a model that it fits to the known
 * network.
 *
 *     trnd_ranker_new     once for a study
 *     trnd_ranker_score   for any network over the study
 *
 * Scoring only reads the ranker, so threads may share one. ranking.h gives the reasons for a score.
 */
#ifndef TRND_INFER_RANKER_H
#define TRND_INFER_RANKER_H

#include "core/base/context.h"
#include "core/read/study.h"

enum {
    TRND_RANKER_FEWEST_SAMPLES = 8,
};

/* All that depends on expression and the genome, and not on the network. */
typedef struct trnd_ranker trnd_ranker_t;

/* `study` is loaded, and outlives the ranker, which `arena` owns. If the study was given no
 * operons, the ranker guesses them from the genes' places. */
TRND_MUST_USE int trnd_ranker_new(const trnd_study_t *study, trnd_arena_t *arena,
                                  const trnd_ranker_t **ranker, trnd_report_t *report,
                                  trnd_context_t *context);

/* Fills `scores`, the study's regulators by its genes. Higher is better. Scores are above 0, except
 * that a regulator with no link in `network` has a row of zeros. */
TRND_MUST_USE int trnd_ranker_score(const trnd_ranker_t *ranker, const trnd_network_t *network,
                                    trnd_matrix_t *scores, trnd_context_t *context);

/* The bytes that a ranker needs, and that each call to score needs beside its matrix. The study
 * need only be matched. */
size_t trnd_ranker_memory(const trnd_study_t *study);
size_t trnd_ranker_score_memory(const trnd_study_t *study);

#endif
