/* From a matrix of scores to a list of links: the threshold and the operon step. */
#ifndef TRND_INFER_SHORTLIST_H
#define TRND_INFER_SHORTLIST_H

#include "core/infer/scores.h"
#include "core/read/study.h"

typedef struct {
    uint32_t regulator;
    uint32_t target;
    float score;
    int8_t sign;    /* as the data have it, or 0; for the caller to fill in */
    bool by_operon; /* it is listed for another gene of its operon, and not for its own score */
} trnd_prediction_t;

/* A view: an arena owns the links. */
typedef struct {
    size_t count;
    trnd_prediction_t *links; /* best first; equal scores go by regulator, then by target */
} trnd_shortlist_t;

/* How many pairs have a score. */
size_t trnd_scores_count(const trnd_scores_t *scores);

/* The `size` best pairs, or all if there are fewer. */
TRND_MUST_USE int trnd_shortlist_best(const trnd_study_t *study, const trnd_scores_t *scores,
                                      size_t size, trnd_arena_t *arena, trnd_shortlist_t *list,
                                      trnd_error_t *error);

/* Links each listed regulator to the other genes of its targets' operons too, at their own scores.
 */
TRND_MUST_USE int trnd_shortlist_add_operons(const trnd_study_t *study, const trnd_scores_t *scores,
                                             trnd_arena_t *arena, trnd_shortlist_t *list,
                                             trnd_error_t *error);

#endif
