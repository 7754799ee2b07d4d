/* What a scan will try. A sweep is every pair of its regulators with one target or, for a bi-fan,
 * with two. */
#ifndef TRND_MOTIF_PLAN_H
#define TRND_MOTIF_PLAN_H

#include "core/motif/model.h"
#include "core/motif/sources.h"

/* Regulators and operons are the study's throughout. */
typedef struct {
    const trnd_model_t *model;
    const uint32_t *targets; /* rising */
    size_t target_count;
    const trnd_motif_t *named; /* motifs to classify and rank, whether scanned or not */
    size_t named_count;
    size_t random_count; /* of other operons to try in a target's place */
    size_t most_kept;
    float cutoff; /* the highest output that is accepted */
} trnd_scan_options_t;

/* Why a model cannot judge a regulator, in words for the user; NULL if it can. */
const char *trnd_scan_why_left_out(const trnd_model_t *model, const trnd_study_t *study,
                                   size_t regulator);

/* Refuses a scan that cannot work or is too large. The study need only be matched. */
TRND_MUST_USE int trnd_scan_check(const trnd_study_t *study, const trnd_scan_options_t *options,
                                  trnd_error_t *error);

/* How many sweeps the targets make among themselves. */
size_t trnd_scan_own_sweeps(const trnd_scan_options_t *options);

/* A view: an arena owns the arrays. */
typedef struct {
    trnd_cast_t cast; /* of all the study's regulators */
    size_t regulator_count;
    uint32_t *regulators; /* those that take part, in the order of trnd_cast_precedes */
    size_t operon_count;
    uint32_t *operons; /* the targets, then the random ones */
    size_t sweep_count;
    /* Places in `operons`, the lower operon first; or one twice. The targets' own come first. */
    trnd_pair_t *sweeps;
} trnd_plan_t;

/* After trnd_scan_check. */
TRND_MUST_USE int trnd_plan_init(trnd_plan_t *plan, const trnd_study_t *study,
                                 const trnd_scan_options_t *options, trnd_arena_t *arena,
                                 trnd_context_t *context);

#endif
