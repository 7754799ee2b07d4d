/* Measuring classifiers by repeated cross-validation, and training the one to keep.
 *
 *     trnd_lesson_init        draws the examples and gathers their sources
 *     trnd_lesson_validate    for each feature set
 *     trnd_lesson_fit         for the best
 */
#ifndef TRND_MOTIF_TRAIN_H
#define TRND_MOTIF_TRAIN_H

#include "core/motif/classifier.h"
#include "core/motif/examples.h"
#include "core/motif/performance.h"

typedef struct {
    trnd_motif_kind_t motif;
    unsigned sources; /* that the feature sets need */
    trnd_folding_t folding;
    size_t repeats;
    size_t most_motifs;  /* in one repeat */
    bool shuffle_labels; /* a control, which must give chance */
} trnd_lesson_options_t;

/* A view: an arena owns the arrays. It must not be moved. */
typedef struct {
    trnd_lesson_options_t options;
    trnd_pool_t pool;
    trnd_examples_t examples;
    size_t *first; /* example of each repeat, then of the round for the model; then the end */
    trnd_block_t *blocks;
} trnd_lesson_t;

/* Refuses a study, matched but perhaps not loaded, with too few motifs. */
TRND_MUST_USE int trnd_lesson_check(const trnd_study_t *study, const trnd_lesson_options_t *options,
                                    trnd_context_t *context);

/* The most bytes that a lesson needs. The study need only be matched. */
size_t trnd_lesson_memory(const trnd_study_t *study, const trnd_lesson_options_t *options,
                          size_t threads);

TRND_MUST_USE int trnd_lesson_init(trnd_lesson_t *lesson, const trnd_study_t *study,
                                   const trnd_lesson_options_t *options, trnd_arena_t *arena,
                                   trnd_context_t *context);

/* A view. */
typedef struct {
    trnd_feature_set_t features;
    float *outputs; /* by example: the output when it was tested, or NAN if it never was */
    size_t tested;
    trnd_estimate_t performance[TRND_METRICS];
} trnd_validation_t;

TRND_MUST_USE int trnd_lesson_validate(const trnd_lesson_t *lesson, trnd_feature_set_t set,
                                       trnd_arena_t *arena, trnd_validation_t *validation,
                                       trnd_context_t *context);

/* Trains ten classifiers, each stopped by another fold, and keeps the one whose error on all the
 * examples is the median: neither stopped too soon nor overfitted, and so the one that the
 * cross-validation describes best. */
TRND_MUST_USE int trnd_lesson_fit(const trnd_lesson_t *lesson, trnd_feature_set_t set,
                                  trnd_classifier_t *classifier, trnd_context_t *context);

#endif
