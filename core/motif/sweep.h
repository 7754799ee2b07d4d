/* Classifying all pairs of some regulators against given targets, a block at a time. */
#ifndef TRND_MOTIF_SWEEP_H
#define TRND_MOTIF_SWEEP_H

#include "core/motif/plan.h"

/* What all sweeps of a scan share. A view: an arena owns the arrays. Read-only once made. */
typedef struct {
    const trnd_model_t *model;
    const trnd_sources_t *sources;
    const trnd_plan_t *plan;

    /* From trnd_sweeps_measure: for each pair of regulators in the order of a sweep, then each
     * operon with each regulator, then each sweep's two targets. */
    float *measures[TRND_MEASURES];
} trnd_sweeps_t;

TRND_MUST_USE int trnd_sweeps_measure(trnd_sweeps_t *sweeps, trnd_arena_t *arena,
                                      trnd_context_t *context);

/* A thread's place in one sweep. It points into an arena. */
typedef struct {
    const trnd_sweeps_t *sweeps;
    trnd_cpu_t level;
    trnd_perceptron_t perceptron;
    const float *profiles[TRND_SOURCES][2]; /* for each target, a value for each regulator */
    trnd_matrix_t evidence;                 /* room for those that are not measures */
    trnd_pair_t next;
    size_t done;
    trnd_block_t block;
    float features[TRND_MOST_INPUTS * TRND_BLOCK];

    /* The last block. */
    trnd_pair_t pairs[TRND_BLOCK]; /* places in the plan's regulators */
    float outputs[TRND_BLOCK];
} trnd_sweeper_t;

/* Check the arena before use. */
trnd_sweeper_t *trnd_sweeper_new(trnd_arena_t *arena, const trnd_sweeps_t *sweeps);

void trnd_sweeper_start(trnd_sweeper_t *sweeper, size_t sweep);

/* Classifies the next block, and returns its size: 0 at the end of the sweep. */
size_t trnd_sweeper_next(trnd_sweeper_t *sweeper);

/* Fills an output for each of any questions, with the same bits as a sweep gives. */
TRND_MUST_USE int trnd_classify(const trnd_model_t *model, const trnd_sources_t *sources,
                                const trnd_question_t *questions, size_t count, float *outputs,
                                trnd_context_t *context);

#endif
